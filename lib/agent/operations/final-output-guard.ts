import { isShownInTranscript } from "@/lib/access/projection";
import { MAX_REMINDERS } from "@/lib/domain/limits";
import type { ToolCallPart } from "@/lib/domain/message";
import { reportOf } from "@/lib/store/report";
import { hasEnded, ownsUnsettledChildren } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { isChild, type ChildAgent } from "@/lib/store/tree";
import { appendToolAnswer, guidanceMessage, newCallId } from "../conversation";
import { endWithoutResult } from "../endings";
import type { Operation } from "../operation";
import { submitResult } from "../result/submission";
import { hasDueInput } from "../turns";

const REMINDER = guidanceMessage(
  "You have not finished: text alone does not deliver a result. Call `final_output` now with your complete result, or carry on with the task.",
);
const TAKEN_AS_RESULT = guidanceMessage(
  "You made no `final_output` call, so Skein made it for you.",
);
const NO_RESULT = `It stopped without calling final_output, after ${MAX_REMINDERS} reminders.`;

/** Handles a child that has replied with plain text instead of calling `final_output`. */
export const finalOutputGuard: Operation = {
  plan(agent) {
    if (!isChild(agent)) return undefined;
    if (ownsUnsettledChildren(agent)) return "park";
    return (step) => step.commit((tx) => guard(tx, agent));
  },
};

function guard(tx: Transaction, child: ChildAgent): void {
  if (hasEnded(child) || hasDueInput(child) || ownsUnsettledChildren(child)) return;
  const { schema, reminders } = child.activation;
  const text = isTextCurrent(child) ? reportOf(child).text : "";
  if (reminders > 0 && schema === null && text) return captureProse(tx, child, text);
  if (reminders >= MAX_REMINDERS) return endWithoutResult(tx, child, "error", NO_RESULT);
  tx.append(child, REMINDER);
  tx.updateActivation(child, { reminders: reminders + 1 });
}

/** Words from before its latest input or tool call, such as "I will wait", are not an answer. */
function isTextCurrent({ history, activation }: ChildAgent): boolean {
  const since = history!.slice(activation.textSeq ?? 0);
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
  const submitted = submitResult(tx, child, seq, call.id);
  appendToolAnswer(tx, child, call, { text: "Accepted.", notes: { ...notes, ...submitted } });
}
