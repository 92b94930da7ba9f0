import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { resourceColumns } from "./resource";

/** The team's library. It is not in the tree cache. */
export const recipes = sqliteTable("recipes", {
  ...resourceColumns,
  name: text("name").notNull().unique(),
  ownerId: text("owner_id").notNull(),
  updatedAt: integer("updated_at").notNull(),
  content: text("content", { mode: "json" }).$type<object>().notNull(),
});

/** The files that a tree's sessions run, unrendered, once per tree. */
export const recipeVersions = sqliteTable(
  "recipe_versions",
  {
    rootId: text("root_id").notNull(),
    version: text("version").notNull(),
    content: text("content", { mode: "json" }).$type<object>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.rootId, table.version] })],
);
