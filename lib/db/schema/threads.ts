import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Comment, Thread, ThreadSubject } from "@/lib/domain/comments";
import type { ShareDetail } from "@/lib/domain/shares";

export interface StoredComment extends Comment {
  /** Where its text names people, so that a link can hide a name that is an address. */
  mentionSpans: [start: number, end: number][];
}

/** Each is the comments on one step. They are cached with their tree, and no agent reads them. */
export const threads = sqliteTable(
  "threads",
  {
    id: text("id").primaryKey(),
    rootId: text("root_id").notNull(),
    sessionId: text("session_id").notNull(),
    seq: integer("seq").notNull(),
    callId: text("call_id"),
    subject: text("subject", { mode: "json" }).$type<ThreadSubject>().notNull(),
    /** The least detail at which a link shows all of the step. Null if no link does. */
    shownAt: text("shown_at").$type<ShareDetail>(),
    comments: text("comments", { mode: "json" }).$type<StoredComment[]>().notNull(),
    resolved: text("resolved", { mode: "json" }).$type<NonNullable<Thread["resolved"]>>(),
  },
  (table) => [index("threads_by_root").on(table.rootId)],
);

export type ThreadRow = typeof threads.$inferSelect;
