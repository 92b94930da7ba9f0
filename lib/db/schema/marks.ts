import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Shelf } from "@/lib/domain/session";

/** What one person has done with one chat. Not cached. */
export const marks = sqliteTable(
  "marks",
  {
    personId: text("person_id").notNull(),
    rootId: text("root_id").notNull(),
    shelf: text("shelf").$type<Shelf>().notNull().default("recent"),
    /** How much of the chat's news they have read. */
    readCount: integer("read_count").notNull().default(0),
  },
  (table) => [
    primaryKey({ columns: [table.rootId, table.personId] }),
    index("marks_by_shelf").on(table.personId, table.shelf, table.rootId),
  ],
);

export type MarkRow = typeof marks.$inferSelect;
