import { formatShortList } from "@/lib/domain/attachments";
import { getOrCreate } from "@/lib/util/maps";
import { Problem } from "@/lib/util/problem";
import { asTitle, pluralize } from "@/lib/util/text";
import { cellText } from "./cell-text";
import { findHeader, isValue } from "./header";
import { isMissing } from "./spelling";
import { findTotals } from "./totals";
import {
  columnLetters,
  detailsOf,
  filledIn,
  isBlank,
  type Cell,
  type Sheet,
  type Workbook,
} from "./workbook";

interface TableColumn {
  name: string;
  /** In the sheet's rows. */
  index: number;
}

/** Where a sheet's table lies. Rows are counted from 0. */
export interface Table {
  sheet: Sheet;
  /** It is -1 for a table with no header. */
  header: number;
  columns: TableColumn[];
  /** The rows of data: not empty, and neither a total, a footnote nor the header again. */
  rows: number[];
  /** Those of the rows that may be totals all the same. */
  possibleTotals: number[];
  /** Whether any row under the header was left out, other than an empty one. */
  skipsRows: boolean;
  /** What was passed over or is in doubt, in sentences for whoever uses the table. */
  notes: string[];
}

/** What someone says about a sheet, where the file leaves it open. */
export interface TableOptions {
  sheet?: string;
  /** The header's row, from 1. With 0 there is none. */
  header?: number;
  /** No row is left out as a total, as units or as a note. */
  keepsAllRows?: boolean;
}

export function findTable(workbook: Workbook, options: TableOptions = {}): Table {
  const { sheet, notes } = chooseSheet(workbook, options.sheet);
  const header = (options.header ?? (sheet.isRecords ? 1 : findHeader(sheet.rows) + 1)) - 1;
  const filled = sheet.rows.flatMap((row, y) => (y > header && !row.every(isBlank) ? [y] : []));
  const names = sheet.rows[header] ?? [];
  if (workbook.dialect && header >= 0) {
    for (const y of filled) checkWidth(sheet.rows[y] ?? [], y, names.length);
  }
  const columns = columnsOf(sheet, names, filled);
  if (options.header === undefined) checkNames(columns);
  const { rows, skipped, possibleTotals } =
    (options.keepsAllRows ?? sheet.isRecords)
      ? { rows: filled, skipped: [], possibleTotals: [] }
      : splitRows(sheet, names, filled, columns.length);
  const note = (what: string, found: number[]): void => {
    const [first] = found;
    if (first === undefined) return;
    notes.push(`${what}: ${nameRows(found)} (${wordsOf(sheet.rows[first])}).`);
  };
  for (const [what, found] of skipped) note(`Left out as ${what}`, found);
  note("Counted as data, but labelled like totals", possibleTotals);
  note("Counted as data, but perhaps another table's header", laterHeaders(sheet, rows));
  note(
    "Counted as data, but with struck-out cells",
    rows.filter((y) => sheet.rows[y]?.some((cell) => detailsOf(cell).isStruck)),
  );
  const skipsRows = rows.length < filled.length;
  return { sheet, header, columns: withOwnNames(columns), rows, possibleTotals, skipsRows, notes };
}

export function wordsOf(row?: Cell[]): string {
  return asTitle(filledIn(row).map(cellText).join(", "), 60);
}

/** They are counted from 0, and named as a spreadsheet numbers them. */
export function nameRows(rows: number[]): string {
  return `${rows.length > 1 ? "rows" : "row"} ${formatShortList(rows.map((y) => String(y + 1)))}`;
}

/** After an empty row, a row of words with values beneath some of them. */
function laterHeaders({ rows }: Sheet, data: number[]): number[] {
  return data.filter((y) => {
    const [row = [], next = []] = [rows[y], rows[y + 1]];
    if (!rows[y - 1]?.every(isBlank) || filledIn(row).length < 2 || row.some(isValue)) return false;
    return row.some((cell, x) => !isMissing(cellText(cell)) && isValue(next[x]));
  });
}

function chooseSheet({ sheets }: Workbook, name?: string): Pick<Table, "sheet" | "notes"> {
  const list = (some: Sheet[]): string => some.map((one) => JSON.stringify(one.name)).join(", ");
  if (name !== undefined) {
    const wanted = name.trim().toLowerCase();
    const sheet = sheets.find((one) => one.name.trim().toLowerCase() === wanted);
    if (sheet) return { sheet, notes: [] };
    throw new Problem(404, `It has no sheet ${JSON.stringify(name)}, only ${list(sheets)}.`);
  }
  const used = sheets.filter(({ rows }) => rows.length > 0);
  const shown = used.filter(({ hidden }) => !hidden);
  // A cover sheet holds only lines of prose.
  const isTable = ({ rows }: Sheet): boolean =>
    rows.filter((row) => filledIn(row).length > 1).length > 1;
  const sheet = shown.find(isTable) ?? shown[0] ?? used[0];
  if (!sheet) throw new Problem(422, "It has no rows.");
  const others = used.filter((one) => one !== sheet);
  const note = `This is the sheet ${list([sheet])}. It also has ${list(others)}.`;
  return { sheet, notes: others.length > 0 ? [note] : [] };
}

/** In a CSV, a cell beyond the header means that a separator has pushed the others along. */
export function checkWidth(row: Cell[], y: number, width: number): void {
  if (row.slice(width).every(isBlank)) return;
  const cells = pluralize(row.length, "cell");
  const way = "Put a cell that holds the separator in quotes.";
  throw new Problem(422, `Row ${y + 1} has ${cells}, but the header has ${width}. ${way}`);
}

function columnsOf({ rows }: Sheet, names: Cell[], filled: number[]): TableColumn[] {
  const width = filled.reduce((most, y) => Math.max(most, rows[y]?.length ?? 0), names.length);
  return Array.from({ length: width }, (_, index) => index).flatMap((index) => {
    const name = cellText(names[index]).replace(/\s+/g, " ").trim().normalize();
    if (!name && filled.every((y) => isBlank(rows[y]?.[index]))) return [];
    return [{ name: name || `Column ${columnLetters(index)}`, index }];
  });
}

function namesakeOf(columns: TableColumn[], column: TableColumn): TableColumn | undefined {
  const name = column.name.toLowerCase();
  return columns.find((one) => one.index < column.index && one.name.toLowerCase() === name);
}

function checkNames(columns: TableColumn[]): void {
  for (const column of columns) {
    const first = namesakeOf(columns, column);
    if (!first) continue;
    const both = `${columnLetters(first.index)} and ${columnLetters(column.index)}`;
    throw new Problem(422, `Columns ${both} are both named ${JSON.stringify(column.name)}.`);
  }
}

function withOwnNames(columns: TableColumn[]): TableColumn[] {
  return columns.map((column) =>
    namesakeOf(columns, column)
      ? { ...column, name: `${column.name} (${columnLetters(column.index)})` }
      : column,
  );
}

function splitRows(
  sheet: Sheet,
  names: Cell[],
  filled: number[],
  width: number,
): Pick<Table, "rows" | "possibleTotals"> & { skipped: Map<string, number[]> } {
  const cellsAt = (y: number): Cell[] => filledIn(sheet.rows[y]);
  const footer = footerStart(filled, (y) => width > 1 && isNote(cellsAt(y)));
  const labels = filledIn(names).map(cellText);
  const kindOf = (y: number, at: number): string | undefined => {
    if (at >= footer) return "notes under the table";
    if (at === 0 && isUnits(sheet.rows[y], sheet.rows[filled[1] ?? y])) return "units";
    const cells = cellsAt(y);
    const isHeader = width > 1 && labels.length === cells.length;
    const isSame = isHeader && cells.every((cell, x) => cellText(cell) === labels[x]);
    return isSame ? "the header again" : undefined;
  };
  const body: number[] = [];
  const others = new Map<string, number[]>();
  for (const [at, y] of filled.entries()) {
    const kind = kindOf(y, at);
    (kind ? getOrCreate(others, kind, () => []) : body).push(y);
  }
  const { sure, possible } = findTotals(sheet.rows, body);
  return {
    rows: body.filter((y) => !sure.has(y)),
    possibleTotals: possible,
    skipped: new Map([["totals", [...sure]], ...others]),
  };
}

/** Notes stand alone in their rows, at the very end, and an empty row sets them apart. */
function footerStart(filled: number[], isNoteAt: (y: number) => boolean): number {
  const firstNote = filled.findLastIndex((y) => !isNoteAt(y)) + 1;
  const start = filled.findIndex((y, at) => at >= firstNote && y > (filled[at - 1] ?? y) + 1);
  return firstNote > 0 && start >= 0 ? start : filled.length;
}

/** Such as `kg` and `$`: every cell is a word or sign that stands over a number or a date. */
function isUnits(row: Cell[] = [], next: Cell[] = []): boolean {
  const words = row.map(cellText).map((text) => (isMissing(text) ? "" : text));
  const isUnit = (word: string, x: number): boolean =>
    isValue(next[x]) && !/\d\d|^\W*\d/.test(word);
  return words.slice(1).some(Boolean) && words.every((word, x) => !word || isUnit(word, x));
}

function isNote(cells: Cell[]): boolean {
  return cells.length === 1 && /[:.*©]|(?:\s\S+){3}/.test(cellText(cells[0])) && !isValue(cells[0]);
}
