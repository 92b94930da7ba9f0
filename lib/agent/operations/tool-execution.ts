import { argumentsOf, type ToolCallPart } from "@/lib/domain/message";
import { messageOf } from "@/lib/domain/problem";
import { StorageError } from "@/lib/store/connection";
import { hasEnded } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";
import { appendAnswer, unansweredCalls, type OpenCalls, type ToolAnswer } from "../conversation";
import type { Operation, Step } from "../operation";
import type { Runtime, Tool, Toolbox } from "../tool";

const OUTCOME_UNKNOWN =
  "Interrupted, outcome unknown: this call may or may not have taken effect, and was not run again. Check before you repeat it.";

/** Runs unanswered calls side by side, storing each answer as it comes, and closing calls last. */
export function toolExecution(toolbox: Toolbox, runtimeOf: (agent: Agent) => Runtime): Operation {
  async function runAll(step: Step, calls: ToolCallPart[]): Promise<void> {
    const { agent } = step;
    const tools = new Map(toolbox.offeredTo(agent).map((tool) => [tool.name, tool]));
    const begunEarlier = new Set(agent.session.begunCalls);
    const unsafe = calls.filter((call) => tools.get(call.name)?.repeatable === false);
    if (unsafe.length > 0) {
      const begunCalls = unsafe.map((call) => call.id);
      await step.commit((tx) => tx.updateSession(agent, { begunCalls }));
    }

    async function answerFor(call: ToolCallPart): Promise<ToolAnswer | undefined> {
      if (begunEarlier.has(call.id)) return { text: OUTCOME_UNKNOWN, isError: true };
      const tool = tools.get(call.name);
      if (tool) return runTool(step, tool, call);
      const offered = [...tools.keys(), toolbox.closing.name].join(", ");
      const text = `There is no tool named ${JSON.stringify(call.name)}. Your tools are: ${offered}.`;
      return { text, isError: true };
    }

    // Every call is awaited before a failure is passed on, or the retry would run one twice.
    const outcomes = await Promise.allSettled(
      calls.map(async (call) => {
        const answer = await answerFor(call);
        if (answer) await step.commit((tx) => appendAnswer(tx, agent, call, answer));
      }),
    );
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }

  /** Undefined if it was interrupted: whoever picks the call up decides what that means. */
  async function runTool(
    { agent, signal }: Step,
    tool: Tool,
    call: ToolCallPart,
  ): Promise<ToolAnswer | undefined> {
    const args = argumentsOf(call);
    if (args === undefined) return { text: "The arguments are not valid JSON.", isError: true };
    try {
      signal.throwIfAborted();
      const context = { agent, signal, callId: call.id, runtime: runtimeOf(agent) };
      return { text: await tool.run(args, context) };
    } catch (error) {
      if (signal.aborted) return undefined;
      if (error instanceof StorageError) throw error;
      return { text: messageOf(error), isError: true };
    }
  }

  function concludeAll(tx: Transaction, agent: Agent, { seq, calls }: OpenCalls): void {
    if (hasEnded(agent)) return;
    const replies = calls.flatMap((call) => {
      const answer = toolbox.closing.conclude(tx, agent, call, seq);
      appendAnswer(tx, agent, call, answer);
      return answer.reply ?? [];
    });
    if (replies.length === 0) return;
    tx.append(agent, {
      role: "assistant",
      author: agent.actor,
      parts: [{ type: "text", text: replies.join("\n\n") }],
      notes: { synthetic: true },
    });
  }

  return {
    plan(agent) {
      const open = unansweredCalls(agent.history!);
      if (!open) return undefined;
      const ordinary = open.calls.filter((call) => call.name !== toolbox.closing.name);
      if (ordinary.length > 0) return (step) => runAll(step, ordinary);
      return (step) => step.commit((tx) => concludeAll(tx, agent, open));
    },
  };
}
