import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/**
 * The chats and trials that have files. A row outlives its chat until they are gone, so a crash leaves none
 * behind, and files that this database never knew are never touched.
 */
export const workspaces = sqliteTable("workspaces", { rootId: text("root_id").primaryKey() });

/** Who needs which snapshot. Its bytes stay for as long as any row names its digest. */
export const snapshotHolds = sqliteTable(
  "snapshot_holds",
  {
    rootId: text("root_id").notNull(),
    digest: text("digest").notNull(),
    holder: text("holder").notNull(),
    size: integer("size").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.rootId, table.digest, table.holder] }),
    index("snapshot_holds_by_digest").on(table.digest),
  ],
);

/** The whole of a tool's long answer, in pieces that each fit a row at the edge. */
export const toolOutputs = sqliteTable(
  "outputs",
  {
    sessionId: text("session_id").notNull(),
    callId: text("call_id").notNull(),
    /** Of the piece's first character. */
    start: integer("start").notNull(),
    text: text("text", { mode: "json" }).$type<string>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.callId, table.start] })],
);
