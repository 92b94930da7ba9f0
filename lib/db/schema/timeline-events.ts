import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { TimedEventData, LostCall } from "@/lib/domain/timeline";

export type TimelineEvent =
  | Exclude<TimedEventData, LostCall | { kind: "crash" }>
  | { kind: "crash" }
  /** `profile` is the hash of its request's. A call for a summary has none. */
  | (Omit<LostCall, "hasRequest"> & { profile?: string });

/** Events that messages do not record. Rows are append-only and uncached, and decide nothing. */
export const timelineEvents = sqliteTable(
  "moments",
  {
    rootId: text("root_id").notNull(),
    sessionId: text("session_id").notNull(),
    seq: integer("seq").notNull(),
    at: integer("at").notNull(),
    what: text("what", { mode: "json" }).$type<TimelineEvent>().notNull(),
  },
  (table) => [index("moments_by_root").on(table.rootId, table.at)],
);

export type TimelineEventRow = typeof timelineEvents.$inferSelect;
