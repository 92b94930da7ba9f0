import { firstChars } from "@/lib/util/text";
import { cellText } from "./cell-text";
import { formatCsv, guardFormulas } from "./csv";
import { writtenDate } from "./dates";
import type { Records } from "./records";
import type { Table } from "./table";
import { detailsOf, valueOf, type Cell, type CsvDialect, type Sheet } from "./workbook";

/** Excel holds 32,767 characters in a cell. In a CSV it reads what is left over as further rows. */
const MAX_CELL_CHARS = 32_000;
const CUT_NOTE = "… [Cut here, since a spreadsheet's cell holds no more.]";
const DAYS_FROM_1900_TO_1970 = 25_569;
/** Before this day, spreadsheets disagree about the calendar. */
const FIRST_DAY = 61;
const EXCEL_CSV: CsvDialect = { separator: ",", newline: "\r\n" };

/** A sheet to write. Its header, counted from 0, is set in bold and stays in view. */
export interface OutputSheet extends Sheet {
  header?: number;
}

export function fitCell(text: string): string {
  return text.length > MAX_CELL_CHARS ? firstChars(text, MAX_CELL_CHARS) + CUT_NOTE : text;
}

/**
 * With the byte-order mark that Excel needs. No text can run as a formula, except in the cells
 * that `isOwn` names: those came from an input, and go back as they were.
 */
export function writeCsv(
  rows: Cell[][],
  dialect = EXCEL_CSV,
  isOwn: (y: number, x: number) => boolean = () => false,
): string {
  const lines = rows.map((row, y) =>
    row.map((cell, x) => {
      const text = cellText(cell);
      if (isOwn(y, x) || typeof valueOf(cell) === "number") return text;
      return guardFormulas(fitCell(text));
    }),
  );
  const opening = dialect.namesSeparator ? `sep=${dialect.separator}${dialect.newline}` : "";
  return `\uFEFF${opening}${formatCsv(lines, dialect)}`;
}

/** A real date for `2024-03-01` or `2024-03-01 09:30:00`. Any other text stays text. */
export function dateCell(text: string): Cell {
  const date = writtenDate(text);
  const value = (date?.readings.get("ymd") ?? NaN) / 86_400_000 + DAYS_FROM_1900_TO_1970;
  if (!(value >= FIRST_DAY)) return text;
  return { value, format: date?.hasTime ? "yyyy-mm-dd hh:mm:ss" : "yyyy-mm-dd" };
}

export function sheetOfRecords(name: string, { columns, rows }: Records): OutputSheet {
  const isDate = columns.map(({ type }) => type === "date" || type === "timestamp");
  const cells = rows.map((row) =>
    row.map((value, x) => (isDate[x] && typeof value === "string" ? dateCell(value) : value)),
  );
  return { name, header: 0, rows: [columns.map((column) => column.name), ...cells] };
}

/**
 * The table's whole sheet, with more columns to its right. `cellsAt` gives those of a row of the
 * sheet. The answer's `width` is where they begin.
 */
export function appendColumns(
  { sheet, header, columns }: Table,
  names: string[],
  cellsAt: (y: number) => Cell[] | undefined,
): OutputSheet & { width: number } {
  const width = (columns.at(-1)?.index ?? -1) + 1;
  const rows = sheet.rows.map((row, y) => {
    const more = y === header ? names : cellsAt(y);
    const own = row.map(withoutOuterFormula);
    return more ? [...Array.from({ length: width }, (_, x) => own[x] ?? null), ...more] : own;
  });
  return { name: sheet.name, merges: sheet.merges, rows, header, width };
}

/** A formula that reads other sheets or named ranges would break without them. Its value stays. */
function withoutOuterFormula(cell: Cell): Cell {
  const { formula, ...rest } = detailsOf(cell);
  const unknown = formula?.replace(/"[^"]*"|[\w.]+\(|\$?\b[A-Z]{1,3}\$?\d+\b|TRUE|FALSE/g, "");
  return unknown && /[\p{L}![]/u.test(unknown) && rest.value !== null ? rest : cell;
}
