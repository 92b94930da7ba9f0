import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** One row, which every batch checks and advances. See `Writer`. */
export const databaseOwner = sqliteTable("owner", {
  id: integer("id").primaryKey(),
  epoch: integer("epoch").notNull(),
  lastBatch: integer("last_batch").notNull(),
});

/** What admins set in the browser, by name. Secrets in a value are encrypted. */
export const settings = sqliteTable("settings", {
  name: text("name").primaryKey(),
  value: text("value", { mode: "json" }).notNull(),
});
