import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { forEachCsvRow } from "@/lib/tables/csv";
import { checkWidth } from "@/lib/tables/table";
import { isBlank } from "@/lib/tables/workbook";
import { decodeText } from "@/lib/util/decode-text";
import type { CsvLayout } from "./csv-layout";
import { shortRowNotes } from "./file-table";

const BATCH_ROWS = 10_000;

/**
 * Rewrites a large UTF-8 file as DuckDB needs it: every row as wide as the header, and every line
 * ended alike. Rows keep their numbers. Returns notes on what was filled in.
 */
export function evenOutRows(file: string, { dialect, table }: CsvLayout): string[] {
  const { separator, namesSeparator } = dialect;
  const width = table.sheet.rows[Math.max(0, table.header)]?.length ?? 0;
  const lastColumn = table.columns.at(-1)?.index ?? 0;
  const text = decodeText(readFileSync(file), "UTF-8");
  const quoted = (cell = ""): string =>
    cell.includes(separator) || /["\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
  const short: number[] = [];
  const lines = namesSeparator ? [`sep=${separator}\n`] : [];
  writeFileSync(file, "");
  forEachCsvRow(text, dialect, (cells, y) => {
    const row = cells.every(isBlank) ? [] : cells;
    const isData = y > table.header && row.length > 0;
    if (isData) checkWidth(row, y, width);
    if (isData && row.length <= lastColumn) short.push(y);
    lines.push(`${Array.from({ length: width }, (_, x) => quoted(row[x])).join(separator)}\n`);
    if (lines.length === BATCH_ROWS) appendFileSync(file, lines.splice(0).join(""));
  });
  appendFileSync(file, lines.join(""));
  return shortRowNotes(short);
}
