/** What one model call used. A count that is absent is zero. */
export interface TokenCounts {
  /** The whole request, cached or not. */
  inputTokens: number;
  /** The whole reply, reasoning included. */
  outputTokens: number;
  /** The part of the input that was read from the provider's cache. */
  cachedTokens?: number;
  /** The part of the input that was written to it. */
  cacheWriteTokens?: number;
  reasoningTokens?: number;
  /** Searches that the provider ran, and bills apart. */
  webSearches?: number;
  /** The endpoint gave no counts, so these are reckoned from the length of the text. */
  estimated?: true;
}

export interface CallUsage extends TokenCounts {
  model: string;
  /** In US dollars. Null if the model's price is unknown. */
  cost: number | null;
  /** An attempt that failed part-way. It is billed, but is not one more call. */
  isFailedAttempt?: true;
}

/** The fields of a total that simply add up. */
export const USAGE_COUNTS = [
  "calls",
  "inputTokens",
  "outputTokens",
  "cachedTokens",
  "reasoningTokens",
  "estimatedCalls",
  "unpricedCalls",
  "knownCost",
] as const;
export type UsageCounts = Record<(typeof USAGE_COUNTS)[number], number>;

/** A total of calls. `knownCost` is what those with a known price cost, in US dollars. */
export interface Usage extends UsageCounts {
  /** Null before the first call, and if the price of any call is unknown. */
  cost: number | null;
}

export const NO_USAGE: Usage = {
  calls: 0,
  inputTokens: 0,
  outputTokens: 0,
  cachedTokens: 0,
  reasoningTokens: 0,
  estimatedCalls: 0,
  unpricedCalls: 0,
  knownCost: 0,
  cost: null,
};

export function usageCountsOf(call: CallUsage): UsageCounts {
  return {
    calls: call.isFailedAttempt ? 0 : 1,
    inputTokens: call.inputTokens,
    outputTokens: call.outputTokens,
    cachedTokens: call.cachedTokens ?? 0,
    reasoningTokens: call.reasoningTokens ?? 0,
    estimatedCalls: call.estimated ? 1 : 0,
    unpricedCalls: call.cost === null ? 1 : 0,
    knownCost: call.cost ?? 0,
  };
}

export function addUsage(total: Usage, more: UsageCounts): Usage {
  const sum = { ...total };
  for (const count of USAGE_COUNTS) sum[count] += more[count];
  sum.knownCost = roundDollars(sum.knownCost);
  sum.cost = sum.calls + sum.estimatedCalls > 0 && sum.unpricedCalls === 0 ? sum.knownCost : null;
  return sum;
}

/** To a billionth, so that sums show no binary noise. */
export function roundDollars(amount: number): number {
  return Math.round(amount * 1e9) / 1e9;
}

export function totalTokens(usage: Pick<TokenCounts, "inputTokens" | "outputTokens">): number {
  return usage.inputTokens + usage.outputTokens;
}

/** What the whole team has used. It tells nothing of any chat. */
export interface UsageReport {
  total: Usage;
  /** Every day of the period, oldest first, as `YYYY-MM-DD` in UTC. */
  days: { day: string; usage: Usage }[];
  /** By the owner of the chat. The costliest come first. */
  people: { id: string; name: string; usage: Usage }[];
  models: { model: string; usage: Usage }[];
}

/** Sorts the costliest first, and by tokens where money does not decide. */
export function byCost(a: Usage, b: Usage): number {
  return b.knownCost - a.knownCost || totalTokens(b) - totalTokens(a);
}
