import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The requests that came with an idempotency key. See `KeyedRequests`. */
export const keyedRequests = sqliteTable(
  "keyed_requests",
  {
    /** A hash of the caller's id and the key. */
    id: text("id").primaryKey(),
    /** A hash of the key, the address and the body. */
    fingerprint: text("fingerprint").notNull(),
    requestId: text("request_id").notNull(),
    /** Null until the work is done. */
    sealedAnswer: text("sealed_answer"),
    createdAt: integer("created_at").notNull(),
  },
  (table) => [index("keyed_requests_by_age").on(table.createdAt)],
);
