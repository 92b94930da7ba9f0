import { extensionOf } from "@/lib/domain/files";
import { DESCRIBED_ROWS, MAX_LISTED_CELL_CHARS, type SheetDescription } from "@/lib/domain/rows";
import { cellText } from "@/lib/tables/cell-text";
import { mayCall } from "@/lib/tables/csv";
import { findTable } from "@/lib/tables/table";
import { valueOf, type Cell, type CellValue, type Workbook } from "@/lib/tables/workbook";
import { appendColumns, writeCsv } from "@/lib/tables/write";
import { isProblem, Problem } from "@/lib/util/problem";
import { firstChars } from "@/lib/util/text";

/** A sheet as a run sees it. Rows are numbered as a spreadsheet numbers them. */
export interface InputSheet {
  name: string;
  columns: string[];
  /** Those that get a child. */
  rows: { number: number; cells(this: void): string[] }[];
  /** What was passed over or guessed, in sentences. */
  notes: string[];
  /** The whole sheet with more columns, in the format that `path` names. */
  withColumns(
    path: string,
    names: string[],
    valuesAt: (number: number) => CellValue[],
  ): Promise<Uint8Array>;
}

export function openSheet(workbook: Workbook, name?: string): InputSheet {
  const table = findTable(workbook, { sheet: name });
  const { sheet, columns } = table;
  if (table.header < 0)
    throw new Problem(422, "It has no header. Put the columns' names in its first row.");
  // JSON's numbers have more digits than a spreadsheet's, and its `true` is not `TRUE`.
  const textOf = (cell?: Cell): string =>
    sheet.isRecords ? String(valueOf(cell) ?? "") : cellText(cell);
  return {
    name: sheet.name,
    columns: columns.map((column) => column.name),
    rows: table.rows.map((y) => ({
      number: y + 1,
      cells: () => columns.map(({ index }) => textOf(sheet.rows[y]?.[index])),
    })),
    notes: table.notes,
    async withColumns(path, names, valuesAt) {
      const data = new Set(table.rows);
      const output = appendColumns(table, names, (y) =>
        data.has(y) ? valuesAt(y + 1) : undefined,
      );
      if (extensionOf(path) === "xlsx")
        return (await import("@/lib/tables/write-xlsx")).writeXlsx([output]);
      const { dialect } = workbook;
      const rows = output.rows.map((row) =>
        row.map((cell, x) => (x < output.width ? textOf(cell) : cell)),
      );
      // What was text in a workbook or in JSON must not begin to run in a CSV.
      const isOwn = (y: number, x: number): boolean =>
        x < output.width && (dialect !== undefined || !mayCall(cellText(rows[y]?.[x])));
      // Spreadsheets do not split a .csv file at tabs.
      const kept = dialect?.separator === "\t" ? { ...dialect, separator: "," } : dialect;
      return new TextEncoder().encode(writeCsv(rows, kept, isOwn));
    },
  };
}

export function describeSheets(workbook: Workbook): SheetDescription[] {
  return workbook.sheets.map(({ name, hidden = false }) => {
    try {
      const { columns, rows, notes } = openSheet(workbook, name);
      const firstRows = rows
        .slice(0, DESCRIBED_ROWS)
        .map(({ number, cells }) => ({ number, cells: cells().map(listedText) }));
      return { name, hidden, refusal: null, columns, total: rows.length, firstRows, notes };
    } catch (error) {
      if (!isProblem(error)) throw error;
      return {
        name,
        hidden,
        refusal: error.message,
        columns: [],
        total: 0,
        firstRows: [],
        notes: [],
      };
    }
  });
}

export function listedText(text: string): string {
  return text.length > MAX_LISTED_CELL_CHARS ? `${firstChars(text, MAX_LISTED_CELL_CHARS)}…` : text;
}
