import type { RowsEstimate } from "@/lib/domain/rows";
import { pluralize } from "@/lib/util/text";
import { formatCount, formatDollars, formatDuration } from "../text/format";

const SHORTEST_MS = 1_000;

export function describeEstimate({
  rows,
  measuredRows,
  calls,
  tokens,
  usd,
  ms,
}: RowsEstimate): string {
  const use = `${formatCount(tokens)} tokens in ${pluralize(calls, "model call")}`;
  const cost = usd === null ? `use about ${use}` : `cost about ${formatDollars(usd)} (${use})`;
  const time = formatDuration(Math.max(SHORTEST_MS, ms));
  const price = usd === null ? " The model’s price is unknown." : "";
  return `Judging by ${pluralize(measuredRows, "row")}, the other ${pluralize(rows, "row")} would ${cost} and take about ${time}.${price}`;
}
