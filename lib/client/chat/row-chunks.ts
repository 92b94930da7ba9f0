import type { PlacedRow, TranscriptRowData } from "./transcript-rows";

const MESSAGES_PER_CHUNK = 50;
/** More than one page of history brings, so that what was just loaded is never dropped at once. */
const MAX_KEPT_ROWS = 1_200;
const KEPT_ROWS = 600;

/** Neighbouring rows. They stay together, under one key, whatever is loaded before or after. */
export interface RowChunk {
  key: number;
  /** How many rows precede it. */
  start: number;
  rows: TranscriptRowData[];
}

/** Always returns at least one chunk. The `pending` rows go at the end of the last. */
export function chunkRows(
  stored: readonly PlacedRow[],
  pending: readonly TranscriptRowData[],
): RowChunk[] {
  const chunks: RowChunk[] = [];
  stored.forEach((row, start) => {
    const key = Math.floor(row.place / MESSAGES_PER_CHUNK);
    const last = chunks.at(-1);
    if (last?.key === key) last.rows.push(row);
    else chunks.push({ key, start, rows: [row] });
  });
  const last = chunks.at(-1);
  if (!last) return [{ key: 0, start: 0, rows: [...pending] }];
  last.rows.push(...pending);
  return chunks;
}

/** The oldest `seq` to keep loaded for a reader at the bottom, or null while history is short. */
export function firstSeqToKeep(stored: readonly PlacedRow[]): number | null {
  return stored.length > MAX_KEPT_ROWS ? (stored.at(-KEPT_ROWS)?.place ?? null) : null;
}
