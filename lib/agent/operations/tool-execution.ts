import { StorageError } from "@/lib/db/connection";
import { argumentsOf, type ToolCallPart } from "@/lib/domain/message";
import { isHalted } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";
import { stringsIn } from "@/lib/util/json";
import { errorMessage } from "@/lib/util/problem";
import { setAsks } from "../asks";
import {
  appendToolAnswer,
  unansweredCalls,
  type OpenCalls,
  type ToolAnswer,
} from "../conversation";
import type { Operation, Step } from "../operation";
import type { ReplyNotes, ReplyReviewer } from "../reply-review";
import { decideToolCall, answerNotes, type ToolCallDecision } from "../tool-calls/decision";
import { unblockedCalls } from "../tool-calls/order";
import { isRepeatable, type SessionRuntime, type Toolbox } from "../tool-calls/tool";

/**
 * Runs each unanswered call when its turn has come, after any approval that it needs, and stores
 * each answer as it comes. Closing calls go last.
 */
export function toolExecution(
  toolbox: Toolbox,
  runtimeOf: (agent: Agent) => SessionRuntime,
  review?: ReplyReviewer,
): Operation {
  /** People are asked first, so that they can think while the other calls run. */
  function askAll(tx: Transaction, agent: Agent, decisions: ToolCallDecision[]): void {
    if (isHalted(agent)) return;
    const asks = decisions.flatMap(({ call }) => {
      // A standing answer may have been given since.
      const current = decideToolCall(agent, call, toolbox);
      if (current.verdict !== "ask") return [];
      return [{ ...current.request, id: tx.newId(), callId: call.id, createdAt: tx.now }];
    });
    const others = agent.session.asks.filter(
      (old) => !asks.some((ask) => ask.callId === old.callId),
    );
    setAsks(tx, agent, [...others, ...asks]);
  }

  /** Records the calls that must not run twice, or that a person allowed. False if none may run. */
  async function begin(step: Step, decisions: ToolCallDecision[]): Promise<boolean> {
    const { agent, signal } = step;
    const ids = decisions
      .filter((one) => one.verdict === "run" && (!isRepeatable(one.tool, one.call) || one.answer))
      .map(({ call }) => call.id)
      .filter((id) => !agent.session.begunCalls.includes(id));
    if (ids.length === 0) return true;
    const others = (): string[] => agent.session.begunCalls.filter((id) => !ids.includes(id));
    await step.commit((tx) => tx.updateSession(agent, { begunCalls: [...others(), ...ids] }));
    if (!signal.aborted) return true;
    // None of them began after all, and they must not be taken for calls of unknown outcome.
    await step.commit((tx) => tx.updateSession(agent, { begunCalls: others() }));
    return false;
  }

  function beginAll(
    tx: Transaction,
    agent: Agent,
    seq: number,
    decisions: ToolCallDecision[],
  ): void {
    if (seq <= agent.session.haltedSeq) return;
    for (const decision of decisions) {
      if (decision.verdict === "begin") decision.detached.begin(tx, agent, decision.call.id, seq);
    }
  }

  /** Each stored answer starts the calls that waited for it, so a slow call holds up no others. */
  function runAll(step: Step, calls: ToolCallPart[]): Promise<void> {
    const { agent, signal } = step;
    const unanswered = new Set(calls);
    const started = new Set<ToolCallPart>();

    async function runThoseInTurn(): Promise<void> {
      if (signal.aborted) return;
      const decisions = unblockedCalls([...unanswered], toolbox)
        .filter((call) => !started.has(call))
        .map((call) => decideToolCall(agent, call, toolbox));
      for (const { call } of decisions) started.add(call);
      if (!(await begin(step, decisions))) return;
      // Every call is awaited before a failure is passed on, or the retry would run one twice.
      const outcomes = await Promise.allSettled(decisions.map(runOne));
      for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    }

    async function runOne(decision: ToolCallDecision): Promise<void> {
      const answer = await answerFor(step, decision);
      if (!answer) return;
      await step.commit((tx) => appendToolAnswer(tx, agent, decision.call, answer));
      unanswered.delete(decision.call);
      await runThoseInTurn();
    }

    return runThoseInTurn();
  }

  /** Undefined if it must wait, or was interrupted: whoever picks it up decides what that means. */
  async function answerFor(
    step: Step,
    decision: ToolCallDecision,
  ): Promise<ToolAnswer | undefined> {
    if (decision.verdict === "refuse") return decision.refusal;
    if (decision.verdict !== "run") return undefined;
    const { agent, signal } = step;
    const { call, tool, args, answer } = decision;
    const notes = answerNotes(answer);
    try {
      signal.throwIfAborted();
      const context = { agent, signal, answer, callId: call.id, runtime: runtimeOf(agent) };
      const result = await tool.run(args, context);
      if (typeof result === "string") return { text: result, notes };
      return { ...result, notes: { ...result.notes, ...notes } };
    } catch (error) {
      if (signal.aborted) return undefined;
      if (error instanceof StorageError) throw error;
      return { text: errorMessage(error), isError: true, notes };
    }
  }

  /** A result is reviewed only now, since the calls beside it may have made the files that it names. */
  async function conclude({ agent, signal, commit }: Step, open: OpenCalls): Promise<void> {
    const shown: (ReplyNotes | undefined)[] = [];
    for (const call of open.calls) {
      const notes = review?.(agent, stringsIn(argumentsOf(call)), signal);
      shown.push(notes && (await notes));
    }
    await commit((tx) => concludeAll(tx, agent, open, shown));
  }

  function concludeAll(
    tx: Transaction,
    agent: Agent,
    { seq, calls }: OpenCalls,
    shown: (ReplyNotes | undefined)[],
  ): void {
    if (isHalted(agent)) return;
    const replies = calls.flatMap((call, at) => {
      const answer = toolbox.closing.conclude(tx, agent, call, seq, shown[at]);
      appendToolAnswer(tx, agent, call, answer);
      return answer.reply ? [{ text: answer.reply, ...shown[at] }] : [];
    });
    if (replies.length === 0) return;
    const files = replies.flatMap((reply) => reply.files ?? []);
    const faults = replies.flatMap((reply) => reply.faults ?? []);
    tx.append(agent, {
      role: "assistant",
      author: agent.actor,
      parts: [{ type: "text", text: replies.map(({ text }) => text).join("\n\n") }],
      notes: {
        synthetic: true,
        ...(files.length > 0 && { files }),
        ...(faults.length > 0 && { faults }),
      },
    });
  }

  return {
    plan(agent) {
      const open = unansweredCalls(agent.history);
      if (!open) return undefined;
      const calls = open.calls.filter((call) => call.name !== toolbox.closing.name);
      if (calls.length === 0) return (step) => conclude(step, open);
      const decisions = unblockedCalls(calls, toolbox).map((call) =>
        decideToolCall(agent, call, toolbox),
      );
      if (decisions.some(({ verdict }) => verdict === "ask")) {
        return (step) => step.commit((tx) => askAll(tx, agent, decisions));
      }
      if (decisions.some(({ verdict }) => verdict === "begin")) {
        return (step) => step.commit((tx) => beginAll(tx, agent, open.seq, decisions));
      }
      if (decisions.every(({ verdict }) => verdict === "wait")) return "park";
      return (step) => runAll(step, calls);
    },
  };
}
