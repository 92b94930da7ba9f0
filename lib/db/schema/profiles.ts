import { primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** System prompt, tools and model of past steps, once per tree. */
export const profiles = sqliteTable(
  "profiles",
  {
    rootId: text("root_id").notNull(),
    hash: text("hash").notNull(),
    profile: text("profile", { mode: "json" }).$type<object>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.rootId, table.hash] })],
);
