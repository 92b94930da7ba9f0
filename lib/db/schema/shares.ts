import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Audience, ShareDetail } from "@/lib/domain/shares";
import type { ThreadRow } from "./threads";
import type { ActivationRow, CatalogRow, InputRow, SessionRow } from "./trees";
import type { WorkflowRow } from "./workflows";

/** A file that a link serves. A frozen link holds a snapshot of it, whose digest is `copy.id`. */
export interface SharedFile {
  path: string;
  copy?: { id: string; size: number; modifiedAt: number };
}

/** Share links. Their tokens are derived from the server's secret, and are stored nowhere. */
export const shares = sqliteTable(
  "shares",
  {
    id: text("id").primaryKey(),
    rootId: text("root_id").notNull(),
    sessionId: text("session_id").notNull(),
    creatorId: text("creator_id").notNull(),
    audience: text("audience").$type<Audience>().notNull(),
    detail: text("detail").$type<ShareDetail>().notNull(),
    childTranscripts: integer("child_transcripts", { mode: "boolean" }).notNull(),
    comments: integer("comments", { mode: "boolean" }).notNull().default(false),
    frozenAt: integer("frozen_at"),
    expiresAt: integer("expires_at"),
    files: text("files", { mode: "json" }).$type<SharedFile[]>().notNull(),
    createdAt: integer("created_at").notNull(),
  },
  (table) => [index("shares_by_root").on(table.rootId)],
);

/** One row of a tree as it was. Messages never change, so they need no copy. */
export interface FrozenRow {
  session?: SessionRow;
  entry?: CatalogRow;
  activation?: ActivationRow;
  input?: InputRow;
  workflow?: WorkflowRow;
  thread?: ThreadRow;
}

/** What a frozen link shows. */
export const frozenRows = sqliteTable(
  "frozen_rows",
  {
    shareId: text("share_id").notNull(),
    position: integer("position").notNull(),
    copy: text("copy", { mode: "json" }).$type<FrozenRow>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.shareId, table.position] })],
);

export type ShareRow = typeof shares.$inferSelect;
