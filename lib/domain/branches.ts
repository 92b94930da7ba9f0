import type { Session } from "./session";

/** How many chats one conversation can be pieced together from. */
export const MAX_BRANCH_DEPTH = 200;

/** A point in a conversation at which its branches diverge. */
export interface BranchPoint {
  /** The last row that they have in common. */
  afterSeq: number;
  /** One chat for each alternative, oldest first. */
  chatIds: string[];
  /** The alternative that this chat follows. */
  current: number;
}

/** A chat's place among its relatives, of which a reader is told only those that they can open. */
export interface ChatVersions {
  isBranch: boolean;
  /** The chat that it was made from, and the message that was edited or regenerated. */
  origin: { id: string; title: string; seq: number } | null;
  forks: BranchPoint[];
  /** The other chats of its family, each of which is opened, closed and deleted by itself. */
  relatives: Pick<Session, "id" | "title" | "visibility" | "memberIds">[];
}
