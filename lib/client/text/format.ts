import { totalTokens, type Usage } from "@/lib/domain/usage";

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });
const exact = new Intl.NumberFormat("en-US");
const USD = { style: "currency", currency: "USD" } as const;
const dollars = new Intl.NumberFormat("en-US", USD);
const smallDollars = new Intl.NumberFormat("en-US", { ...USD, maximumSignificantDigits: 2 });

/** Such as "8s", "2m 05s" or "1h 12m". */
export function formatDuration(ms: number): string {
  const seconds = Math.floor(ms / 1_000);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds}s`;
  if (minutes < 60) return `${minutes}m ${String(seconds % 60).padStart(2, "0")}s`;
  return `${Math.floor(minutes / 60)}h ${String(minutes % 60).padStart(2, "0")}m`;
}

/** Like `formatDuration`, but more precise for short times: "840ms", "2.4s". */
export function formatElapsed(ms: number): string {
  if (ms < 1_000) return `${Math.floor(ms)}ms`;
  return ms < 60_000 ? `${(Math.floor(ms / 100) / 10).toFixed(1)}s` : formatDuration(ms);
}

/** Such as "1.2M", for where there is no room for `formatExactCount`. */
export function formatCount(count: number): string {
  return compact.format(count);
}

export function formatExactCount(count: number): string {
  return exact.format(count);
}

export function formatTokens(usage: Usage, format = formatExactCount): string {
  return `${usage.estimatedCalls > 0 ? "~" : ""}${format(totalTokens(usage))} tokens`;
}

/** A small amount keeps two significant digits, so that it does not show as zero. */
export function formatDollars(amount: number): string {
  return (amount > 0 && amount < 0.1 ? smallDollars : dollars).format(amount);
}

/** Null if there is nothing to say, as before any call or through a share link. */
export function formatCost({
  cost,
  knownCost,
  unpricedCalls,
  estimatedCalls,
}: Usage): string | null {
  const known = (estimatedCalls > 0 ? "~" : "") + formatDollars(knownCost);
  if (unpricedCalls > 0) return knownCost > 0 ? `${known} + unknown` : "Price unknown";
  return cost === null ? null : known;
}

export function formatTime(at: number): string {
  return new Date(at).toLocaleString(undefined, {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
}

export function formatDate(at: number): string {
  return new Date(at).toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** The date with its year, and the time to the minute. */
export function formatDateTime(at: number): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** Such as "A, B, and C". */
export function formatList(items: string[]): string {
  return new Intl.ListFormat("en").format(items);
}
