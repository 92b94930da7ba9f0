import type { Session } from "./session";

/** How many chats one conversation can be pieced together from. */
export const MAX_BRANCH_DEPTH = 200;

/** A place at which chats that agree so far go different ways. */
export interface Fork {
  /** The last row that they have in common. */
  afterSeq: number;
  /** One chat for each way, oldest first. */
  chatIds: string[];
  /** The one of them whose way this chat takes. */
  current: number;
}

/** A chat's place among its relatives, of which a reader is told only those that they can open. */
export interface Versions {
  isBranch: boolean;
  /** The chat that it was made from, and the message that was edited or regenerated. */
  origin: { id: string; title: string; seq: number } | null;
  forks: Fork[];
  /** The other chats of its family, each of which is opened, closed and deleted by itself. */
  relatives: Pick<Session, "id" | "title" | "visibility" | "memberIds">[];
}
