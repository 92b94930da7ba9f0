import { authorize } from "@/lib/access/policy";
import type { SessionReader } from "@/lib/access/session-reader";
import { teamThread } from "@/lib/access/thread-projection";
import type { ActivationManager } from "@/lib/activations/manager";
import { forgetMentionsIn, markUnread } from "@/lib/agent/chat/unread";
import type { StoredComment, ThreadRow } from "@/lib/db/schema/threads";
import type { NewComment } from "@/lib/domain/comment-requests";
import type { Thread } from "@/lib/domain/comments";
import { actorOf, type Principal } from "@/lib/domain/principal";
import type { Reader } from "@/lib/domain/shares";
import type { ChatListFeed } from "@/lib/live/chat-list-feed";
import { unarchive } from "@/lib/store/marks";
import type { Store } from "@/lib/store/store";
import {
  checkCommentLimits,
  findComment,
  threadAt,
  threadsWithin,
  type FoundComment,
} from "@/lib/store/threads";
import type { Transaction } from "@/lib/store/transaction";
import { isExternal, type Agent, type Tree } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import { Problem } from "@/lib/util/problem";
import { commentMessage } from "./comments/comment-message";
import { readCommentedStep } from "./comments/commented-step";
import { addresseesOf } from "./sessions/addressees";

interface CommentsDeps {
  store: Store;
  trees: TreeCache;
  sessionReader: SessionReader;
  manager: ActivationManager;
  feed: ChatListFeed;
  newId: () => string;
}

type Wording = Pick<StoredComment, "text" | "mentionedIds" | "mentionSpans">;

/** What people say about the steps of a tree. Only `send` involves an agent. */
export class Comments {
  constructor(private readonly deps: CommentsDeps) {}

  threads(reader: Reader, sessionId: string): Promise<{ threads: Thread[] }> {
    return this.deps.sessionReader.withSession(reader, "read", sessionId, (agent, projection) => ({
      threads: projection.threads(threadsWithin(agent)),
    }));
  }

  /** Begins the step's thread, or adds to it and opens it again. The same `id` adds nothing. */
  add(
    principal: Principal,
    sessionId: string,
    { text, ...step }: NewComment,
    id = this.deps.newId(),
  ): Promise<Thread> {
    const { database, writer } = this.deps.store;
    return this.asCommenter(principal, sessionId, async (agent) => {
      const about = await readCommentedStep(database, agent, step);
      const wording = await this.wordingOf(agent, text);
      return writer.commit((tx) => {
        const repeated = findComment(agent, id);
        if (repeated) return teamThread(repeated.thread);
        const author = { id: principal.id, name: principal.name };
        const comment = {
          id,
          author,
          ...wording,
          createdAt: tx.now,
          editedAt: null,
          isSent: false,
        };
        const before = threadAt(agent, step);
        const thread: ThreadRow = {
          id: before?.id ?? tx.newId(),
          rootId: agent.session.rootId,
          sessionId,
          seq: step.seq,
          callId: step.callId ?? null,
          ...about,
          comments: [...(before?.comments ?? []), comment],
          resolved: null,
        };
        tx.putThread(agent.tree, thread);
        checkCommentLimits(agent.tree, thread);
        markMentioned(tx, agent.tree, { thread, comment }, comment.mentionedIds);
        return teamThread(thread);
      });
    });
  }

  /** Only those whom the new words are the first to mention are told. */
  edit(principal: Principal, sessionId: string, id: string, text: string): Promise<Thread> {
    return this.asCommenter(principal, sessionId, async (agent) => {
      const { tree } = agent;
      const { author, mentionedIds } = requireComment(agent, id).comment;
      authorize(principal, {
        action: "edit-comment",
        chat: tree.root.session,
        authorId: author.id,
      });
      const wording = await this.wordingOf(agent, text);
      return this.deps.store.writer.commit((tx) => {
        const found = requireComment(agent, id);
        if (found.comment.text === text) return teamThread(found.thread);
        const thread = revise(tx, tree, found, { ...wording, editedAt: tx.now, isSent: false });
        checkCommentLimits(tree, thread);
        const added = wording.mentionedIds.filter((personId) => !mentionedIds.includes(personId));
        markMentioned(tx, tree, found, added);
        return teamThread(thread);
      });
    });
  }

  /** A thread goes with its last comment. */
  remove(principal: Principal, sessionId: string, id: string): Promise<void> {
    return this.asCommenter(principal, sessionId, async (agent) => {
      const { tree } = agent;
      const { mentionedIds } = await this.deps.store.writer.commit((tx) => {
        const { thread, comment } = requireComment(agent, id);
        const authorId = comment.author.id;
        authorize(principal, { action: "delete-comment", chat: tree.root.session, authorId });
        const comments = thread.comments.filter((other) => other !== comment);
        if (comments.length > 0) tx.putThread(tree, { ...thread, comments });
        else tx.removeThread(tree, thread);
        forgetMentionsIn(tx, tree.root, id);
        return comment;
      });
      this.deps.feed.noteMarks(tree, mentionedIds);
    });
  }

  resolve(principal: Principal, sessionId: string, id: string, resolved: boolean): Promise<Thread> {
    return this.asCommenter(principal, sessionId, (agent) =>
      this.deps.store.writer.commit((tx) => {
        const before = threadsWithin(agent).find((thread) => thread.id === id);
        if (!before) throw new Problem(404, "There is no thread with this id.");
        if (resolved === (before.resolved !== null)) return teamThread(before);
        const by = { id: principal.id, name: principal.name };
        const thread = { ...before, resolved: resolved ? { by, at: tx.now } : null };
        tx.putThread(agent.tree, thread);
        return teamThread(thread);
      }),
    );
  }

  /** To the agent whose step it is, once. An external child takes no message, so its parent does. */
  send(principal: Principal, sessionId: string, id: string): Promise<void> {
    const { manager, store } = this.deps;
    return this.asCommenter(principal, sessionId, async (agent) => {
      const { tree } = agent;
      authorize(principal, { action: "write", chat: tree.root.session });
      const sent = requireComment(agent, id);
      const owner = tree.agent(sent.thread.sessionId);
      const message = commentMessage(sent, principal.id);
      await manager.sendFromPerson(pageOf(owner), actorOf(principal), message, "steer");
      await store.writer.commit((tx) => {
        const found = findComment(agent, id);
        if (found?.comment.text === sent.comment.text) revise(tx, tree, found, { isSent: true });
      });
    });
  }

  private async wordingOf(agent: Agent, text: string): Promise<Wording> {
    const { database } = this.deps.store;
    const { mentionedIds, mentions } = await addresseesOf(database, agent, text);
    if (mentionedIds.length > 0) await unarchive(database, mentionedIds, agent.session.rootId);
    return { text, mentionedIds, mentionSpans: mentions.map(({ start, end }) => [start, end]) };
  }

  /** This also finds an external child, whose result takes comments. */
  private asCommenter<Result>(
    principal: Principal,
    sessionId: string,
    work: (agent: Agent) => Promise<Result>,
  ): Promise<Result> {
    return this.deps.trees.withAgent(sessionId, (agent) => {
      authorize(principal, { action: "comment", chat: agent.tree.root.session });
      return work(agent);
    });
  }
}

function requireComment(agent: Agent, id: string): FoundComment {
  const found = findComment(agent, id);
  if (!found) throw new Problem(404, "There is no comment with this id. It may have been deleted.");
  return found;
}

function revise(
  tx: Transaction,
  tree: Tree,
  { thread, comment }: FoundComment,
  changes: Partial<StoredComment>,
): ThreadRow {
  const comments = thread.comments.map((one) => (one === comment ? { ...one, ...changes } : one));
  const revised = { ...thread, comments };
  tx.putThread(tree, revised);
  return revised;
}

/** The session that stands for this one, since an external child has no conversation. */
function pageOf(agent: Agent): Agent {
  return isExternal(agent) ? agent.parent : agent;
}

function markMentioned(
  tx: Transaction,
  tree: Tree,
  { thread: { id, sessionId, seq, callId }, comment }: FoundComment,
  personIds: string[],
): void {
  const place = {
    sessionId: pageOf(tree.agent(sessionId)).id,
    messageId: comment.id,
    thread: { id, sessionId, seq, callId: callId ?? undefined },
  };
  const others = personIds.filter((personId) => personId !== comment.author.id);
  const mentioned = others.map((personId) => ({ ...place, personId }));
  if (mentioned.length > 0) markUnread(tx, tree.root, comment.author.id, mentioned);
}
