import type { MessageRow } from "@/lib/db/schema/trees";
import { isNotice } from "@/lib/domain/message";
import type { Transaction } from "@/lib/store/transaction";
import { isChild, type Agent } from "@/lib/store/tree";
import { hasBacklog } from "../context/passes";
import { guidanceMessage, isClosingReply } from "../conversation";
import { wakeChat } from "../turns";

const ASK_AGAIN = guidanceMessage(
  "Your last reply was empty, so the person saw nothing, and they have asked you to try again. Answer their latest message in words.",
);

/** Whether an empty reply now would leave a person with no answer. Otherwise it is a way to wait. */
export function owesReplyToPerson(agent: Agent): boolean {
  const { history, inbox } = agent;
  if (isChild(agent) || hasBacklog(history)) return false;
  const last = history.findLast((row) => isFromPerson(row) || isClosingReply(row));
  if (!last || !isFromPerson(last)) return false;
  const since = history.slice(last.seq);
  if (!since.some(({ role }) => role === "assistant")) return true;
  // It has called tools since. If that was to delegate, the cards are its answer.
  const input = [...since, ...inbox.map(({ message }) => message)];
  return agent.unsettledChildren.size === 0 && !input.some(({ notes }) => isNotice(notes));
}

function isFromPerson({ author, notes }: MessageRow): boolean {
  return (author.kind === "person" && !notes.talk) || notes.askedAgain === true;
}

/** A person's Retry in an idle chat whose history is loaded. False if no empty reply came last. */
export function retryEmptyReply(tx: Transaction, chat: Agent): boolean {
  const reply = chat.cachedHistory?.findLast(({ role }) => role === "assistant");
  if (reply?.notes.cut !== "empty") return false;
  tx.acceptInput(chat, { ...ASK_AGAIN, notes: { askedAgain: true } }, "steer");
  tx.updateSession(chat, { steps: 0 });
  wakeChat(tx, chat);
  return true;
}
