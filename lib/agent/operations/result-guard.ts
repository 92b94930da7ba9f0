import { isShownInTranscript } from "@/lib/access/projection";
import { MAX_REMINDERS } from "@/lib/domain/limits";
import type { ToolCallPart } from "@/lib/domain/message";
import { reportOf } from "@/lib/store/report";
import { isHalted, ownsUnsettledChildren } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { isChild, type Agent, type ChildAgent } from "@/lib/store/tree";
import { appendToolAnswer, guidanceMessage, newCallId } from "../conversation";
import { failAgent } from "../endings";
import type { Operation } from "../operation";
import { hasFinishedReplying, owesResult, submitResult } from "../result/submission";
import { hasDueInput } from "../turns";

const TAKEN_AS_RESULT = guidanceMessage(
  "You made no `final_output` call, so Skein made it for you.",
);
const WORDING = {
  child: {
    reminder:
      "You have not finished: text alone does not deliver a result. Call `final_output` now with your complete result, or carry on with the task.",
    failure: `It stopped without calling final_output, after ${MAX_REMINDERS} reminders.`,
  },
  chat: {
    reminder:
      "You have not finished: this recipe ends in a structured result. Call `final_output` now, or carry on with the work.",
    failure: `The agent gave no result in the recipe's schema, after ${MAX_REMINDERS} reminders.`,
  },
};

/** Reminds an agent that stops in plain text although it owes a result, and in the end fails it. */
export const resultGuard: Operation = {
  plan(agent) {
    if (isChild(agent) && ownsUnsettledChildren(agent)) return "park";
    if (!stoppedWithoutResult(agent)) return undefined;
    return (step) => step.commit((tx) => guard(tx, agent));
  },
};

/** A child that gets as far as this operation has stopped. A chat owes a result only to a recipe. */
function stoppedWithoutResult(agent: Agent): boolean {
  if (isChild(agent)) return !ownsUnsettledChildren(agent);
  return owesResult(agent) && hasFinishedReplying(agent);
}

function guard(tx: Transaction, agent: Agent): void {
  if (isHalted(agent) || hasDueInput(agent) || !stoppedWithoutResult(agent)) return;
  const reminders = remindersOf(agent);
  if (isChild(agent) && reminders > 0 && agent.activation.schema === null) {
    const summary = isTextCurrent(agent) && reportOf(agent).text;
    if (summary) return captureProse(tx, agent, summary);
  }
  const { reminder, failure } = WORDING[isChild(agent) ? "child" : "chat"];
  const isLast = reminders >= MAX_REMINDERS;
  if (!isChild(agent)) {
    // The last one stays unanswered, so that a person's Retry has something to begin with.
    tx.append(agent, { ...guidanceMessage(reminder), notes: { reminded: true } });
  } else if (!isLast) {
    tx.append(agent, guidanceMessage(reminder));
    tx.updateActivation(agent, { reminders: reminders + 1 });
  }
  if (isLast) failAgent(tx, agent, "error", failure);
}

/** Counts those of a child's present activation, or those since a chat last failed for this. */
function remindersOf({ activation, history }: Agent): number {
  if (activation) return activation.reminders;
  return history.filter(({ notes }) => notes.reminded).length % (MAX_REMINDERS + 1);
}

/** Words from before its latest input or tool call, such as "I will wait", are not an answer. */
function isTextCurrent({ history, activation }: ChildAgent): boolean {
  const since = history.slice(activation.textSeq ?? 0);
  return since.every((row) => row.role !== "tool" && !isShownInTranscript(row));
}

/** Stored as a real call, so that every result is read from the conversation in the same way. */
function captureProse(tx: Transaction, child: ChildAgent, summary: string): void {
  const call: ToolCallPart = {
    type: "tool-call",
    id: newCallId(tx),
    name: "final_output",
    arguments: JSON.stringify({ summary }),
  };
  // Some endpoints reject two replies in a row.
  tx.append(child, TAKEN_AS_RESULT);
  const notes = { synthetic: true } as const;
  const { seq } = tx.append(child, {
    role: "assistant",
    author: child.actor,
    parts: [call],
    notes,
  });
  const files = child.row(child.activation.textSeq)?.notes.files;
  const submitted = submitResult(tx, child, seq, call.id, files);
  appendToolAnswer(tx, child, call, { text: "Accepted.", notes: { ...notes, ...submitted } });
}
