import type { Cut, Part } from "@/lib/domain/message";
import type { CallUsage } from "@/lib/domain/usage";
import type { ModelReply } from "@/lib/models/model";
import { isHalted } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { isChild, type Agent } from "@/lib/store/tree";
import { chargeUsage } from "../budget";
import { owesReplyToPerson } from "../chat/empty-reply";
import { markUnread } from "../chat/unread";
import { recordOverflow } from "../context/context-budget";
import { contextWindowOf } from "../context/window";
import { awaitsModel, newCallId } from "../conversation";
import { endWithoutResult, failAgent } from "../endings";
import type { CallOutcome, ModelCaller } from "../model/model-caller";
import type { Interruption, Operation, Step } from "../operation";
import type { ReplyNotes, ReplyReviewer } from "../reply-review";
import { unwrapCall } from "../tool-calls/wrapping";

const CUT_SHORT = {
  "max-tokens": "The model reached its limit of output tokens before it had finished.",
  refusal: "The model refused the task.",
};

/** Calls the model, and stores its reply once, whole. */
export function inference(caller: ModelCaller, review?: ReplyReviewer): Operation {
  const infer = (step: Step): Promise<void> => {
    const { agent, signal, commit } = step;
    const { chars, order } = contextWindowOf(agent.history);
    const isMidBacklog = order.waiting.length > 0 && order.pass?.seqs.length !== 0;
    const storeOutcome = (outcome: CallOutcome, notes?: ReplyNotes): Promise<void> =>
      commit((tx) => {
        const wasStopped = isHalted(agent) || signal.reason === ("stopped" satisfies Interruption);
        if (outcome.kind === "failed") {
          if (wasStopped) return;
          const { message, overflowedRevision: revision } = outcome;
          if (revision) recordOverflow(tx, agent, { revision, chars, message });
          else failAgent(tx, agent, "error", message);
        } else if (outcome.usage) {
          const charged = { ...outcome, usage: outcome.usage, chars, isMidBacklog, notes };
          chargeUsage(tx, agent, charged.usage);
          if (agent.tree.deleted) return;
          if (wasStopped) storeText(tx, agent, charged);
          else if (charged.kind === "replied") storeWhole(tx, agent, charged);
        }
      });
    return caller.call(step, (outcome) => {
      const notes = outcome.kind !== "failed" && review?.(agent, [outcome.reply.text], signal);
      return notes ? notes.then((found) => storeOutcome(outcome, found)) : storeOutcome(outcome);
    });
  };
  return { plan: (agent) => (awaitsModel(agent) ? infer : undefined) };
}

type ChargedOutcome = Exclude<CallOutcome, { kind: "failed" }> & {
  usage: CallUsage;
  chars: number;
  /** It read one pass of several, which is progress and so does not count as a step. */
  isMidBacklog: boolean;
  notes: ReplyNotes | undefined;
};

/** After a stop the text is kept, but nothing that it asked for is done. */
function storeText(tx: Transaction, agent: Agent, outcome: ChargedOutcome): void {
  const reply = { ...outcome.reply, calls: [], replay: undefined };
  if (reply.text.trim()) store(tx, agent, { ...outcome, reply }, "stopped");
}

function storeWhole(tx: Transaction, agent: Agent, outcome: ChargedOutcome): void {
  const { finish, text, calls } = outcome.reply;
  if (finish === "stop") {
    const isEmpty = text.trim() === "" && calls.length === 0 && owesReplyToPerson(agent);
    return store(tx, agent, outcome, isEmpty ? "empty" : undefined);
  }
  store(tx, agent, outcome, finish);
  if (calls.length === 0 && isChild(agent)) {
    endWithoutResult(tx, agent, finish, CUT_SHORT[finish]);
  }
}

function store(
  tx: Transaction,
  agent: Agent,
  { reply, usage, hashed, startedAt, chars, isMidBacklog, notes }: ChargedOutcome,
  cut: Cut | undefined,
): void {
  const hasText = reply.text.trim() !== "";
  const saysAnything = hasText || reply.calls.length > 0;
  const { seq } = tx.append(
    agent,
    {
      role: "assistant",
      author: agent.actor,
      parts: partsOf(tx, reply),
      // An empty reply is stored to show that the model has answered. Endpoints reject one.
      agentVisible: saysAnything,
      userVisible: saysAnything || cut !== undefined,
      notes: cut ? { ...notes, cut } : notes,
    },
    { profile: hashed.hash, usage, startedAt, chars, replay: reply.replay },
  );
  tx.storeProfile(agent.tree, hashed.hash, hashed.profile);
  const steps = agent.session.steps + (isMidBacklog ? 0 : 1);
  const lastModel = hashed.profile.model;
  // From its first reply on it keeps its model, so that a new default sends its history nowhere.
  const model = agent.session.model ?? lastModel;
  tx.updateSession(agent, { steps, model, lastModel, updatedAt: tx.now });
  if (saysAnything || cut === "empty") markUnread(tx, agent, agent.id);
  if (hasText && isChild(agent)) tx.updateActivation(agent, { textSeq: seq });
}

function partsOf(tx: Transaction, { reasoning, text, calls }: ModelReply): Part[] {
  const parts: Part[] = [];
  if (reasoning) parts.push({ type: "reasoning", text: reasoning });
  if (text.trim()) parts.push({ type: "text", text });
  for (const call of calls)
    parts.push(unwrapCall({ type: "tool-call", id: newCallId(tx), ...call }));
  return parts;
}
