import { integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Running totals of model calls. They name no chat, so they outlive one and tell nothing of it. */
export const dailyUsage = sqliteTable(
  "daily_usage",
  {
    /** Days since 1970, in UTC. */
    day: integer("day").notNull(),
    /** The owner of the chat. */
    personId: text("person_id").notNull(),
    model: text("model").notNull(),
    calls: integer("calls").notNull(),
    inputTokens: integer("input_tokens").notNull(),
    outputTokens: integer("output_tokens").notNull(),
    cachedTokens: integer("cached_tokens").notNull(),
    reasoningTokens: integer("reasoning_tokens").notNull(),
    estimatedCalls: integer("estimated_calls").notNull(),
    unpricedCalls: integer("unpriced_calls").notNull(),
    knownCost: real("known_cost").notNull(),
    cacheSavings: real("cache_savings").notNull().default(0),
  },
  (table) => [primaryKey({ columns: [table.day, table.personId, table.model] })],
);

export type DailyUsageRow = typeof dailyUsage.$inferSelect;

const DAY_MS = 86_400_000;

export const toEpochDay = (time: number): number => Math.floor(time / DAY_MS);
export const startOfEpochDay = (day: number): number => day * DAY_MS;
export const formatEpochDay = (day: number): string =>
  new Date(startOfEpochDay(day)).toISOString().slice(0, 10);

export function firstDayOfMonth(day: number, monthsLater = 0): number {
  const date = new Date(startOfEpochDay(day));
  return toEpochDay(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + monthsLater));
}
