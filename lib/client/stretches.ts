import type { PlacedRow, Row } from "./transcript";

const MESSAGES_PER_STRETCH = 50;
/** More than one page of history brings, so that what was just loaded is never dropped at once. */
const MAX_KEPT_ROWS = 1_200;
const KEPT_ROWS = 600;

/** Neighbouring rows. They stay together, under one key, whatever is loaded before or after. */
export interface RowStretch {
  key: number;
  /** How many rows precede it. */
  start: number;
  rows: Row[];
}

/** Always returns at least one chunk. The `pending` rows go at the end of the last. */
export function stretchesOf(stored: readonly PlacedRow[], pending: readonly Row[]): RowStretch[] {
  const stretches: RowStretch[] = [];
  stored.forEach((row, start) => {
    const key = Math.floor(row.place / MESSAGES_PER_STRETCH);
    if (stretches.at(-1)?.key !== key) stretches.push({ key, start, rows: [] });
    stretches.at(-1)!.rows.push(row);
  });
  if (stretches.length === 0) stretches.push({ key: 0, start: 0, rows: [] });
  stretches.at(-1)!.rows.push(...pending);
  return stretches;
}

/** The oldest `seq` to keep loaded for a reader at the bottom, or null while history is short. */
export function firstPlaceToKeep(stored: readonly PlacedRow[]): number | null {
  return stored.length > MAX_KEPT_ROWS ? stored.at(-KEPT_ROWS)!.place : null;
}
