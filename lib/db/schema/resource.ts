import { integer, text } from "drizzle-orm/sqlite-core";

/** The columns that a table needs to be kept by a `ResourceStore`. */
export const resourceColumns = {
  id: text("id").primaryKey(),
  version: integer("version").notNull().default(1),
};
