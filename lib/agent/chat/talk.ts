import type { InputRow } from "@/lib/db/schema/trees";
import { isPausedOrHeld } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";
import { unansweredCalls } from "../conversation";
import { answerHaltedCalls } from "../tool-calls/halted";
import type { Toolbox } from "../tool-calls/tool";

// Talk is what people say to each other. Nothing may come between a request and its reply, or a
// call and its answer, so talk waits in the inbox for the step under way, and for no longer.

export function isTalk(input: InputRow): boolean {
  return input.message.notes.talk === true;
}

export function appendPendingTalk(tx: Transaction, chat: Agent): void {
  const talk = chat.inbox.filter(isTalk);
  for (const { message } of talk) tx.append(chat, message);
  tx.removeInput(chat, talk);
}

/** Talk is waiting for a step that will not come, because the chat is stopped, paused or held. */
export function hasStrandedTalk(agent: Agent): boolean {
  if (agent.parent || !isPausedOrHeld(agent) || !agent.inbox.some(isTalk)) return false;
  const open = agent.cachedHistory && unansweredCalls(agent.cachedHistory);
  return !open || open.seq <= agent.session.haltedSeq;
}

/** Only the driver may call this, with the conversation loaded and no step under way. */
export function appendStrandedTalk(tx: Transaction, chat: Agent, toolbox: Toolbox): void {
  if (!hasStrandedTalk(chat)) return;
  answerHaltedCalls(tx, chat, toolbox);
  appendPendingTalk(tx, chat);
}
