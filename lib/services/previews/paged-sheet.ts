import { PREVIEW_LIMITS, ROWS_PER_PAGE, type SheetOutline } from "@/lib/domain/previews";
import { displayText } from "@/lib/tables/cell-text";
import { findHeader, isValue } from "@/lib/tables/header";
import { type Cell, columnLetters, isBlank, type Sheet } from "@/lib/tables/workbook";
import { ignoreProblem } from "@/lib/util/problem";
import { firstChars } from "@/lib/util/text";

/** A sheet that gives its rows a page at a time, counted from 0. */
export interface PagedSheet extends Pick<Sheet, "name" | "hidden"> {
  rows: number;
  columns: number;
  pageAt(page: number): Cell[][];
}

export function pagedSheet({ name, hidden, rows }: Sheet): PagedSheet {
  return {
    name,
    hidden,
    rows: rows.length,
    columns: rows.reduce((most, { length }) => Math.max(most, length), 0),
    pageAt: (page) => rows.slice(page * ROWS_PER_PAGE, (page + 1) * ROWS_PER_PAGE),
  };
}

/** The first page decides how the columns are laid out. */
export function outlineOf(sheet: PagedSheet): SheetOutline {
  const rows = sheet.pageAt(0);
  const header = headerOf(rows);
  const length = Math.min(sheet.columns, PREVIEW_LIMITS.columns);
  const columns = Array.from({ length }, (_, x) => {
    // A title runs on over the empty cells beside it, and needs no room of its own.
    const fitted = rows.filter((row, y) => y + 1 >= header || !isBlank(row[x + 1]));
    const cells = fitted.map((row) => row[x]).filter((cell) => !isBlank(cell));
    return {
      name: shownText(rows[header - 1]?.[x]) || columnLetters(x),
      chars: Math.max(0, ...cells.map((cell) => shownText(cell).length)),
      isNumeric: cells.filter(isValue).length * 2 >= Math.max(cells.length, 1),
    };
  });
  return {
    name: sheet.name,
    isHidden: Boolean(sheet.hidden),
    rows: sheet.rows,
    header,
    columns,
  };
}

export function shownRows(rows: Cell[][]): string[][] {
  return rows.map((row) => row.slice(0, PREVIEW_LIMITS.columns).map(shownText));
}

function shownText(cell: Cell | undefined): string {
  const text = displayText(cell);
  const { cellChars } = PREVIEW_LIMITS;
  return text.length > cellChars ? `${firstChars(text, cellChars)}…` : text;
}

function headerOf(rows: Cell[][]): number {
  try {
    return findHeader(rows) + 1;
  } catch (error) {
    return ignoreProblem(error) ?? 0;
  }
}
