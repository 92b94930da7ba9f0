import type { StoredComment, ThreadRow } from "@/lib/db/schema/threads";
import { MAX_THREAD_COMMENTS, MAX_THREADS, MAX_TREE_COMMENT_CHARS } from "@/lib/domain/comments";
import type { StepAddress } from "@/lib/domain/step-address";
import { Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import type { Agent, Tree } from "./tree";

export interface FoundComment {
  thread: ThreadRow;
  comment: StoredComment;
}

/** Those on a session's steps and on its descendants', oldest first. */
export function threadsWithin(agent: Agent): ThreadRow[] {
  const { tree } = agent;
  return tree.threads.filter(({ sessionId }) => tree.agent(sessionId).isWithin(agent));
}

export function threadAt({ id, tree }: Agent, step: StepAddress): ThreadRow | undefined {
  return tree.threads.find(
    ({ sessionId, seq, callId }) =>
      sessionId === id && seq === step.seq && callId === (step.callId ?? null),
  );
}

export function findComment(agent: Agent, commentId: string): FoundComment | undefined {
  for (const thread of threadsWithin(agent)) {
    const comment = thread.comments.find(({ id }) => id === commentId);
    if (comment) return { thread, comment };
  }
  return undefined;
}

/** Call it in the commit that has added to `thread`, which a refusal then takes back. */
export function checkCommentLimits(tree: Tree, thread: ThreadRow): void {
  const chars = tree.threads
    .flatMap(({ comments }) => comments)
    .reduce((sum, { text }) => sum + text.length, 0);
  if (thread.comments.length > MAX_THREAD_COMMENTS) {
    throw overLimit("A thread", pluralize(MAX_THREAD_COMMENTS, "comment"));
  }
  if (tree.threads.length > MAX_THREADS)
    throw overLimit("A chat", pluralize(MAX_THREADS, "thread"));
  if (chars > MAX_TREE_COMMENT_CHARS) {
    throw overLimit("A chat", `${pluralize(MAX_TREE_COMMENT_CHARS, "character")} of comments`);
  }
}

function overLimit(holder: string, limit: string): Problem {
  return new Problem(409, `${holder} can have at most ${limit}. Delete some comments first.`);
}
