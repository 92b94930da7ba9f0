import { budgetLeft } from "@/lib/agent/budget";
import type { Limits } from "@/lib/domain/limits";
import { ROWS_BEFORE_FORECAST, type BudgetForecast } from "@/lib/domain/rows";
import { addUsage, NO_USAGE, totalTokens, USAGE_COUNTS, type Usage } from "@/lib/domain/usage";
import type { RowOutcomes } from "@/lib/store/row-outcomes";
import type { Tree } from "@/lib/store/tree";

/** What so many rows would use, at the rate of those that have ended. */
export function usageOfRows({ measured }: RowOutcomes, rows: number): Usage {
  const scaled = { ...NO_USAGE };
  for (const count of USAGE_COUNTS) {
    const amount = (measured.usage[count] * rows) / (measured.rows || 1);
    scaled[count] = count === "knownCost" || count === "cacheSavings" ? amount : Math.ceil(amount);
  }
  return addUsage(NO_USAGE, scaled);
}

export function durationOfRows({ measured }: RowOutcomes, rows: number, limits: Limits): number {
  const rounds = Math.ceil(rows / Math.min(limits.maxRunning, limits.maxRunningTotal));
  return Math.round((measured.workedMs / measured.rows) * rounds);
}

/** Undefined if the budget covers so many more rows. */
export function shortfallOf(
  tree: Tree,
  outcomes: RowOutcomes,
  rows: number,
  limits: Limits,
): BudgetForecast | undefined {
  const usage = usageOfRows(outcomes, rows);
  const needed = { calls: usage.calls, tokens: totalTokens(usage), usd: usage.knownCost };
  const left = budgetLeft(tree, limits);
  return (["calls", "tokens", "usd"] as const)
    .filter((measure) => needed[measure] > Math.max(0, left[measure]))
    .map((measure) => {
      const share = Math.max(0, left[measure]) / needed[measure];
      return { measure, rowsCovered: Math.floor(rows * share) };
    })
    .toSorted((a, b) => a.rowsCovered - b.rowsCovered)[0];
}

/** The same for a run under way, once enough of its rows have ended to tell. */
export function forecastOf(
  tree: Tree,
  outcomes: RowOutcomes,
  limit: number,
  limits: Limits,
): BudgetForecast | undefined {
  if (outcomes.measured.rows < ROWS_BEFORE_FORECAST) return undefined;
  const rows = Math.max(0, limit - outcomes.byRow.size) + outcomes.counts.open;
  return shortfallOf(tree, outcomes, rows, limits);
}
