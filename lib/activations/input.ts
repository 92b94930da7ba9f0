import { dismissQuestions } from "@/lib/agent/asks";
import {
  grantSpareCalls,
  pauseIfExhausted,
  refuseIfOnSpareCalls,
  renewBudget,
  renewUnlessSpent,
} from "@/lib/agent/budget";
import { retryEmptyReply } from "@/lib/agent/chat/empty-reply";
import { appendPendingTalk, isTalk } from "@/lib/agent/chat/talk";
import { markUnread } from "@/lib/agent/chat/unread";
import { authorTagsFor } from "@/lib/agent/context/author-tags";
import { tryModelAgain } from "@/lib/agent/holds";
import { resumeChat, wakeChat } from "@/lib/agent/turns";
import type { Attachment } from "@/lib/domain/attachments";
import { MAX_PENDING_CHARS, MAX_PENDING_MESSAGES, type Limits } from "@/lib/domain/limits";
import { textOf, type InputMode, type Part } from "@/lib/domain/message";
import type { Actor } from "@/lib/domain/principal";
import { escapeReservedTags, quote } from "@/lib/domain/quoting";
import { renderParts } from "@/lib/domain/stored-parts";
import { hasEnded, isStopped, pauseOf, statusOf } from "@/lib/store/status";
import type { MessageInit, Transaction } from "@/lib/store/transaction";
import { isChild, type Agent, type ChildAgent } from "@/lib/store/tree";
import { Problem } from "@/lib/util/problem";
import { asTitle, pluralize } from "@/lib/util/text";
import { openActivation, refuseIfHalted } from "./creation";
import { groupOfTurn, wakeForNotices } from "./groups";
import { retryChildren } from "./retries";

const DERIVED_TITLE_CHARS = 60;

export interface MessageInput {
  /** The same id twice stores one message. */
  id: string;
  text: string;
}

/** Files that are in the workspace already, and the parts that show them to the model. */
export interface AttachedFiles {
  attachments: Attachment[];
  parts: Part[];
}

export interface PersonMessageInput extends MessageInput {
  attached?: AttachedFiles;
  /** It is for the chat's people, and asks nothing of its agent. */
  isTalk?: boolean;
  mentionedIds?: string[];
  /** What only the model reads, after the text. */
  context?: string;
  /** See `Notes`. */
  workflowCall?: string;
  rowsRun?: string;
}

/** Input to a child that has ended, but is not yet settled, belongs to its next activation. */
export function isClosing(agent: Agent): agent is ChildAgent {
  return isChild(agent) && hasEnded(agent) && agent.activation.settledAt === null;
}

export function acceptFromPerson(
  tx: Transaction,
  agent: Agent,
  person: Actor,
  sent: PersonMessageInput,
  mode: InputMode,
): void {
  const { id, text, attached, workflowCall, rowsRun, mentionedIds = [] } = sent;
  const words: Part[] = text.trim() ? [{ type: "text", text }] : [];
  if (sent.context) words.push({ type: "context", text: sent.context });
  const signature = authorTagsFor(agent.tree.root.session, person, sent.isTalk ?? false);
  const message: MessageInit = {
    id,
    role: "user",
    author: person,
    parts: [...signature, ...words, ...(attached?.parts ?? [])],
    notes: {
      ...(attached && { attachments: attached.attachments }),
      ...(workflowCall && { workflowCall }),
      ...(rowsRun && { rowsRun }),
    },
  };
  const mentioned = mentionedIds.map((personId) => ({
    personId,
    sessionId: agent.id,
    messageId: id,
  }));
  if (!isChild(agent) || mentioned.length > 0)
    markUnread(tx, agent.tree.root, person.id, mentioned);
  if (!isChild(agent)) {
    // Never a file's name: a link that hides attachments still shows the title.
    const title = agent.session.title ?? (text.trim() ? asTitle(text, DERIVED_TITLE_CHARS) : null);
    tx.updateSession(agent, { title, updatedAt: tx.now });
  }
  if (sent.isTalk) return acceptTalk(tx, agent, message);
  if (isChild(agent) || mode === "steer") dismissQuestions(tx, agent, person);
  if (isChild(agent)) {
    accept(tx, agent, message, "steer");
    if (hasEnded(agent)) reopenForPerson(tx, agent);
    tryModelAgain(tx, agent);
    return renewUnlessSpent(tx, agent.tree);
  }
  accept(tx, agent, message, mode);
  if (mode === "quiet") return;
  renewUnlessSpent(tx, agent.tree);
  grantSpareCalls(tx, agent);
  tryModelAgain(tx, agent);
  resumeChat(tx, agent);
  wakeChat(tx, agent);
}

/** The recipient is the sender's parent, child or sibling. */
export function acceptFromAgent(
  tx: Transaction,
  recipient: Agent,
  sender: Agent,
  { id, text }: MessageInput,
): void {
  refuseIfHalted(sender);
  if (sender.trial !== recipient.trial) {
    const why = "A trial runs apart from the rest of the chat, so no message passes between them.";
    throw new Problem(409, why);
  }
  const isFromParent = recipient.parent === sender;
  const hasFinished = isChild(recipient) && hasEnded(recipient);
  if (hasFinished && !isFromParent) {
    throw new Problem(409, "That agent has finished. Only its parent or a person can continue it.");
  }
  if (hasFinished) refuseIfOnSpareCalls(sender);
  const relation = isFromParent ? "parent" : sender.parent === recipient ? "child" : "sibling";
  const who = `your ${relation} agent ${sender.id} ${quote(sender.actor.name)}`;
  const parts: Part[] = [
    { type: "context", text: `<agent_message>\nFrom ${who}. No person wrote this.` },
    { type: "text", text: escapeReservedTags(text) },
    { type: "context", text: "</agent_message>" },
  ];
  accept(tx, recipient, { id, role: "user", author: sender.actor, parts }, "steer");
  wakeChat(tx, recipient);
  if (!hasFinished) return;
  const terms = { key: null, delivery: "parent", quiet: false, schema: null } as const;
  const group = groupOfTurn(sender, recipient.firstActivation?.group?.wake);
  openActivation(tx, recipient, { ...terms, ownedBy: "parent", group });
}

/** A person's Read now. With no notice deferred it does nothing, so that two clicks buy one call. */
export function readNow(tx: Transaction, agent: Agent): void {
  if (isStopped(agent)) {
    throw new Problem(409, "This chat is stopped. Its agent reads its notices when it is resumed.");
  }
  if (agent.session.deferral) wakeForNotices(tx, agent);
}

/** A person's Resume, Continue or Retry, whichever the session's state calls for. */
export function resumeAgent(tx: Transaction, agent: Agent, limits: Limits): void {
  const status = statusOf(agent);
  if (status === "completed") {
    throw new Problem(409, "This child has completed. Send it a message to continue it.");
  }
  const { tree } = agent;
  const reason = pauseOf(agent)?.reason ?? (agent.session.hold ? "outage" : undefined);
  if (reason === "cap") return;
  tryModelAgain(tx, agent);
  if (isChild(agent) && hasEnded(agent)) return retryChildren(tx, [agent], limits);
  const isRetry = reason === "error" || (status === "idle" && retryEmptyReply(tx, agent));
  // Whoever tries again after a model's failure has not chosen Continue.
  if (isRetry || reason === "outage") {
    pauseIfExhausted(tx, tree, limits);
    renewUnlessSpent(tx, tree);
  } else renewBudget(tx, tree);
  if (isRetry) grantSpareCalls(tx, agent);
  if (reason === "stopped" || reason === "error") resumeChat(tx, tree.root);
}

export function withdrawMessage(tx: Transaction, agent: Agent, id: string): boolean {
  const input = agent.inbox.find((pending) => pending.id === id);
  if (input?.message.author.kind !== "person") return false;
  tx.removeInput(agent, [input]);
  return true;
}

/** Talk goes through the inbox even in an idle chat, because that is what detects a repeated id. */
export function acceptTalk(tx: Transaction, chat: Agent, message: MessageInit): void {
  tx.acceptInput(chat, { ...message, notes: { ...message.notes, talk: true } }, "steer");
  if (chat.session.phase === "idle" && !isStopped(chat)) appendPendingTalk(tx, chat);
}

function accept(tx: Transaction, agent: Agent, message: MessageInit, mode: InputMode): void {
  const unread = agent.inbox.filter((input) => input.message.userVisible && !isTalk(input));
  if (unread.length >= MAX_PENDING_MESSAGES) {
    const limit = pluralize(MAX_PENDING_MESSAGES, "unread message");
    throw new Problem(429, `This agent already has ${limit}, which is the limit.`);
  }
  // Every snapshot holds all of them.
  const chars = unread.reduce(
    (sum, input) => sum + textOf(renderParts(input.message.parts)).length,
    0,
  );
  if (chars >= MAX_PENDING_CHARS) {
    const limit = pluralize(MAX_PENDING_CHARS, "character");
    throw new Problem(429, `This agent already has ${limit} to read, which is the limit.`);
  }
  tx.acceptInput(agent, message, mode);
}

/** Its parent did not ask for this, so does not wait for it, and may not expect to hear of it. */
function reopenForPerson(tx: Transaction, child: ChildAgent): void {
  const quiet = child.firstActivation?.delivery === "caller";
  openActivation(tx, child, {
    key: null,
    delivery: "parent",
    ownedBy: "root",
    quiet,
    schema: null,
  });
}
