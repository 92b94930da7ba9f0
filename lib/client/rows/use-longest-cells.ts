import { useMemo, useState } from "react";
import type { ResultRow } from "@/lib/domain/rows";

/** In characters, for each of the input's columns and each new one. */
export type LongestCells = Record<"cells" | "values", number[]>;

/** Of all the rows that it has been given, so that columns never narrow as a table scrolls. */
export function useLongestCells(rows: ResultRow[] | undefined): LongestCells {
  const [seen, setSeen] = useState<LongestCells>({ cells: [], values: [] });
  const longest = useMemo(() => {
    const next = { cells: [...seen.cells], values: [...seen.values] };
    for (const row of rows ?? []) {
      for (const side of ["cells", "values"] as const) {
        for (const [at, { length }] of (row[side] ?? []).entries())
          next[side][at] = Math.max(next[side][at] ?? 0, length);
      }
    }
    return JSON.stringify(next) === JSON.stringify(seen) ? seen : next;
  }, [rows, seen]);
  if (longest !== seen) setSeen(longest);
  return longest;
}
