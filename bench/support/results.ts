/** Times taken by one thing, in milliseconds. */
export interface Result {
  name: string;
  samples: number[];
  /** For the 95th percentile. */
  targetMs?: number;
  /** The longest wait between two events of a live stream meanwhile, and what it may be. */
  gap?: { longestMs: number; targetMs: number };
}

/** Prints a Markdown table, and returns how many results missed a target. */
export function printResults(results: Result[]): number {
  const rows = results.map((result) => [
    result.name,
    ...[0.5, 0.95, 1].map((share) => percentile(result.samples, share).toFixed(0)),
    String(result.targetMs ?? ""),
    result.gap?.longestMs.toFixed(0) ?? "",
    misses(result) ? "MISSED" : "",
  ]);
  const head = ["ms", "Median", "95th", "Slowest", "Target", "Longest gap", ""];
  const widths = head.map((title, at) =>
    Math.max(title.length, ...rows.map((row) => row[at]!.length)),
  );
  for (const row of [head, widths.map((width) => "-".repeat(width)), ...rows]) {
    const cells = row.map((cell, at) => cell[at === 0 ? "padEnd" : "padStart"](widths[at]!));
    console.log(`| ${cells.join(" | ")} |`);
  }
  return results.filter(misses).length;
}

function misses({ samples, targetMs = Infinity, gap }: Result): boolean {
  return percentile(samples, 0.95) > targetMs || (!!gap && gap.longestMs > gap.targetMs);
}

function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1]!;
}
