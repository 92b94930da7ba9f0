import { sql, type SQL } from "drizzle-orm";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { resourceColumns } from "./resource";

/** One row, which every batch checks and advances. See `Writer`. */
export const databaseOwner = sqliteTable("owner", {
  id: integer("id").primaryKey(),
  epoch: integer("epoch").notNull(),
  lastBatch: integer("last_batch").notNull(),
});

/** What admins set in the browser, by name. Secrets in a value are encrypted. */
export const settings = sqliteTable("settings", {
  ...resourceColumns,
  id: text("name").primaryKey(),
  value: text("value", { mode: "json" }).notNull(),
});

export type SettingRow = typeof settings.$inferSelect;

/** Matches the settings of one kind. */
export function hasPrefix(prefix: string): SQL {
  return sql`instr(${settings.id}, ${prefix}) = 1`;
}
