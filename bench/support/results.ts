/** Times taken by one thing, in milliseconds. */
export interface Result {
  name: string;
  samples: number[];
  /** For the 95th percentile. */
  targetMs?: number;
  /** The longest wait between two events of a live stream meanwhile, and what it may be. */
  gap?: { longestMs: number; targetMs: number };
}

/** One number, such as a time or a ratio, and the most that it may be. */
export interface Figure {
  name: string;
  value: number;
  unit?: string;
  atMost?: number;
}

/** Prints Markdown tables, and returns how many results missed a target. */
export function printResults(results: (Result | Figure)[]): number {
  const timings = results.filter((result) => "samples" in result);
  const figures = results.filter((result) => "value" in result);
  printTable(
    ["ms", "Median", "95th", "Slowest", "Target", "Longest gap", ""],
    timings.map((timing) => [
      timing.name,
      ...[0.5, 0.95, 1].map((share) => percentile(timing.samples, share).toFixed(0)),
      String(timing.targetMs ?? ""),
      timing.gap?.longestMs.toFixed(0) ?? "",
      verdictOn(timing),
    ]),
  );
  printTable(
    ["Figure", "Measured", "At most", ""],
    figures.map((figure) => [
      figure.unit ? `${figure.name}, ${figure.unit}` : figure.name,
      rounded(figure.value),
      figure.atMost === undefined ? "" : rounded(figure.atMost),
      verdictOn(figure),
    ]),
  );
  return results.filter(misses).length;
}

/** Leaves out a column that has nothing in it. */
export function printTable(head: string[], rows: string[][]): void {
  if (rows.length === 0) return;
  const filled = [...head.keys()].filter((at) => rows.some((row) => row[at]));
  const widths = head.map((title, at) =>
    Math.max(title.length, ...rows.map((row) => row[at]!.length)),
  );
  console.log();
  for (const row of [head, widths.map((width) => "-".repeat(width)), ...rows]) {
    const cells = filled.map((at) => row[at]![at === 0 ? "padEnd" : "padStart"](widths[at]!));
    console.log(`| ${cells.join(" | ")} |`);
  }
}

/** To three digits, or to a whole number if it has more. */
export function rounded(value: number): string {
  const digits = Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : {};
  return value.toLocaleString("en-US", { maximumFractionDigits: 0, ...digits });
}

export function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1]!;
}

export const median = (samples: number[]): number => percentile(samples, 0.5);

const verdictOn = (result: Result | Figure): string => (misses(result) ? "MISSED" : "");

function misses(result: Result | Figure): boolean {
  if ("value" in result) return !(result.value <= (result.atMost ?? Infinity));
  const { samples, targetMs = Infinity, gap } = result;
  return percentile(samples, 0.95) > targetMs || (!!gap && gap.longestMs > gap.targetMs);
}
