import type { NamedPerson } from "./mentions";
import type { ThreadPlace } from "./step-address";

export const MAX_COMMENT_CHARS = 4_000;
/** A thread is one row, which must fit the edge's limit whatever its characters are. */
export const MAX_THREAD_COMMENTS = 50;
/** These two hold for a whole tree, since its threads are cached and are in every snapshot. */
export const MAX_THREADS = 1_000;
export const MAX_TREE_COMMENT_CHARS = 500_000;

export interface Comment {
  id: string;
  /** A link is given no id. */
  author: NamedPerson;
  /** Plain text. */
  text: string;
  /** Those whom it mentions, and who could see the chat. A link is told of none. */
  mentionedIds: string[];
  createdAt: number;
  editedAt: number | null;
  /** A person has sent these words to the agent, as a message. */
  isSent: boolean;
}

/** What a thread is about, for a list that does not show the step. */
export interface ThreadSubject {
  kind: "message" | "notice" | "call" | "result";
  /** Only for a call. */
  tool?: string;
  /** The opening of its text, arguments or result, on one line. */
  quote: string;
}

/** The comments on one step, oldest first. A step has at most one thread. */
export interface Thread extends ThreadPlace {
  subject: ThreadSubject;
  comments: Comment[];
  /** Null while it is open. */
  resolved: { by: NamedPerson; at: number } | null;
}
