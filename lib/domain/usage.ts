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
  /** What it would have cost with no cache, less `cost`. Writing to a cache can make it negative. */
  cacheSavings?: number;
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
  "cacheSavings",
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
  cacheSavings: 0,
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
    cacheSavings: call.cacheSavings ?? 0,
  };
}

export function addUsage(total: Usage, more: UsageCounts): Usage {
  const sum = { ...total };
  for (const count of USAGE_COUNTS) sum[count] += more[count];
  sum.knownCost = roundDollars(sum.knownCost);
  sum.cacheSavings = roundDollars(sum.cacheSavings);
  sum.cost = sum.calls + sum.estimatedCalls > 0 && sum.unpricedCalls === 0 ? sum.knownCost : null;
  return sum;
}

/** To a billionth, so that sums show no binary noise. */
export function roundDollars(amount: number): number {
  return Math.round(amount * 1e9) / 1e9;
}

/** A limit as it was set, such as "$200" or "$0.50". */
export function formatLimitDollars(amount: number): string {
  const minimumFractionDigits = Number.isInteger(amount) ? 0 : 2;
  return `$${amount.toLocaleString("en-US", { minimumFractionDigits, maximumFractionDigits: 9 })}`;
}

export function totalTokens(usage: Pick<TokenCounts, "inputTokens" | "outputTokens">): number {
  return usage.inputTokens + usage.outputTokens;
}

/** A chat, with all that it and its descendants have ever used. */
export interface ChatUsage {
  /** Null if the reader may not read the chat. */
  chat: { id: string; title: string } | null;
  ownerName: string;
  usage: Usage;
}

/** What the whole team has used. */
export interface UsageReport {
  total: Usage;
  /** Every day of the period, oldest first, as `YYYY-MM-DD` in UTC. */
  days: { day: string; usage: Usage }[];
  /** By the owner of the chat. The costliest come first. */
  people: { id: string; name: string; usage: Usage }[];
  models: { model: string; usage: Usage }[];
  /** The costliest of the chats that were active in the period, and have not been deleted. */
  chats: ChatUsage[];
}

/** Sorts the costliest first, and by tokens where money does not decide. */
export function byCost(a: Usage, b: Usage): number {
  return b.knownCost - a.knownCost || totalTokens(b) - totalTokens(a);
}
