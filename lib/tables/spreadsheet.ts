import {
  read,
  set_cptable,
  utils,
  type CellObject,
  type WorkBook,
  type WorkSheet,
} from "@e965/xlsx";
import * as codePages from "@e965/xlsx/dist/cpexcel.full.mjs";
import { errorMessage, isProblem, Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { meaningOf } from "./cell-text";
import type { Cell, CellValue, DetailedCell, Sheet, Workbook } from "./workbook";
import { detailsOf, isBlank, isContainer, MAX_WORKBOOK_CELLS } from "./workbook";
import { WorkbookParts } from "./workbook-parts";

// Workbooks from before 1997 hold their text in the code page of their country.
set_cptable(codePages);

/** More would not fit in the memory of a query. */
const MAX_FILLED_CELLS = 4_000_000;
const DAYS_FROM_1900_TO_1904 = 1_462;
/** This built-in format has no order of its own: it follows the reader's country. */
const SHORT_DATE = /^m\/d\/yy\b/;

const ERRORS = new Map([
  [0x00, "#NULL!"],
  [0x07, "#DIV/0!"],
  [0x0f, "#VALUE!"],
  [0x17, "#REF!"],
  [0x1d, "#NAME?"],
  [0x24, "#NUM!"],
  [0x2a, "#N/A"],
]);

/** XLSX, XLSM, XLSB, XLS or ODS. */
export function readSpreadsheet(bytes: Uint8Array): Workbook {
  const { book, parts } = parse(bytes);
  const dayOffset = book.Workbook?.WBProps?.date1904 ? DAYS_FROM_1900_TO_1904 : 0;
  const sheets: Sheet[] = [];
  const leftOut = parts?.leftOut() ?? [];
  const room = { cells: MAX_WORKBOOK_CELLS };
  for (const [index, name] of book.SheetNames.entries()) {
    const sheet = book.Sheets[name];
    if (!sheet) {
      leftOut.push(`The sheet ${JSON.stringify(name)} is damaged, and is left out.`);
    } else if (sheet["!type"] === "chart") {
      leftOut.push(`The sheet ${JSON.stringify(name)} is a chart, and is left out.`);
    } else {
      const rows = rowsOf(sheet, dayOffset, room);
      for (const address of parts?.struckCells(index) ?? []) strike(rows, address);
      sheets.push({
        name,
        hidden: Boolean(book.Workbook?.Sheets?.[index]?.Hidden),
        rows,
        merges: sheet["!merges"]?.map(({ s, e }) => {
          return { top: s.r, left: s.c, bottom: e.r, right: e.c };
        }),
      });
    }
  }
  return { sheets, leftOut };
}

function parse(bytes: Uint8Array): { book: WorkBook; parts?: WorkbookParts } {
  // The library prints a workbook's names and formats when it cannot read them, and has no setting
  // against it. It is synchronous, so nobody else's words are lost.
  const { log, error: logError } = console;
  console.log = console.error = (): void => {};
  try {
    const parts = isContainer(bytes) ? new WorkbookParts(bytes) : undefined;
    if (parts && parts.countCells() > MAX_FILLED_CELLS) throw tooManyCells(MAX_FILLED_CELLS);
    const book = read(parts?.withMarkedText() ?? bytes, {
      type: "array",
      dense: true,
      cellNF: true,
      cellText: false,
      cellHTML: false,
      // A formula that was never calculated is a stub.
      sheetStubs: true,
      // In a page's table, numbers and dates are text, whose spelling is judged later.
      raw: true,
    });
    return { book, parts };
  } catch (error) {
    if (isProblem(error)) throw error;
    if (/password|encrypt/i.test(errorMessage(error))) {
      throw new Problem(422, "It needs a password. Save a copy without one.");
    }
    throw new Problem(422, "It is damaged, needs a password, or is not a workbook.", {
      cause: error,
    });
  } finally {
    Object.assign(console, { log, error: logError });
  }
}

function tooManyCells(limit: number): Problem {
  const way = "Save the sheet that you need as CSV.";
  return new Problem(413, `It has more than ${pluralize(limit, "cell")}. ${way}`);
}

function strike(rows: Cell[][], address: string): void {
  const { r, c } = utils.decode_cell(address);
  const row = rows[r];
  if (row && !isBlank(row[c])) row[c] = { ...detailsOf(row[c]), isStruck: true };
}

/** The library's rows are sparse, so a formatted cell in a far corner costs nothing. */
function rowsOf(sheet: WorkSheet, dayOffset: number, room: { cells: number }): Cell[][] {
  const rows: Cell[][] = [];
  sheet["!data"]?.forEach((found, y) => {
    const row: Cell[] = [];
    found.forEach((one, x) => {
      const cell = cellOf(one, dayOffset);
      if (cell === null) return;
      while (row.length < x) row.push(null);
      row.push(cell);
    });
    if (row.length === 0) return;
    if ((room.cells -= row.length) < 0) throw tooManyCells(MAX_WORKBOOK_CELLS);
    while (rows.length < y) rows.push([]);
    rows.push(row);
  });
  return rows;
}

function cellOf(found: CellObject, dayOffset: number): Cell {
  const { z: pattern, f: formula, l: link, c: comments } = found;
  const cell: DetailedCell = { value: plainValue(found) };
  if (typeof cell.value === "number" && typeof pattern === "string" && pattern !== "General") {
    cell.format = pattern.replace(SHORT_DATE, "yyyy-mm-dd");
    if (meaningOf(cell.format).kind === "date") cell.value += dayOffset;
  }
  if (formula) cell.formula = formula;
  if (link?.Target) cell.link = link.Target;
  if (comments?.length) cell.comment = comments.map(({ t }) => t).join("\n");
  return cell.format || formula || cell.link || cell.comment ? cell : cell.value;
}

function plainValue({ t: type, v: value }: CellObject): CellValue {
  if (type === "z" || value === undefined) return null;
  if (type === "e") return ERRORS.get(Number(value)) ?? "#N/A";
  if (value instanceof Date) return value.toISOString().replace(/(T00:00:00\.000)?Z$/, "");
  if (typeof value === "number" && !Number.isFinite(value)) return null;
  return value;
}
