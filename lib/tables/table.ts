import { formatShortList } from "@/lib/domain/attachments";
import { Problem } from "@/lib/util/problem";
import { asTitle, pluralize } from "@/lib/util/text";
import { cellText } from "./cell-text";
import { findHeader, isValue } from "./header";
import { isMissing } from "./spelling";
import {
  columnLetters,
  detailsOf,
  isBlank,
  type Cell,
  type Sheet,
  type Workbook,
} from "./workbook";

/** The label of a row of totals. */
export const TOTAL =
  /^(?:(?:grand|sub)[ -]?)?(?:totals?|sum|summe|gesamt(?:summe|ergebnis)?|totale|totaal|suma|soma|итого|合計|合计|总计):?$|. (?:sub)?total$/i;

export interface TableColumn {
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
  /** What was passed over, in sentences for whoever uses the table. */
  notes: string[];
}

/** `headerRow` counts from 1, and 0 says that there is none. Without it, the header is found. */
export function findTable(workbook: Workbook, sheetName?: string, headerRow?: number): Table {
  const { sheet, notes } = chooseSheet(workbook, sheetName);
  const header = headerRow === undefined ? findHeader(sheet.rows) : headerRow - 1;
  const filled = sheet.rows.flatMap((row, y) => (y > header && !row.every(isBlank) ? [y] : []));
  const names = sheet.rows[header] ?? [];
  if (workbook.dialect && header >= 0) checkWidths(sheet, filled, names.length);
  const columns = columnsOf(sheet, names, filled);
  if (headerRow === undefined) checkNames(columns);
  const { rows, skipped } = splitRows(sheet, names, filled, columns.length);
  for (const [what, found] of skipped) {
    const [first = 0] = found;
    const words = asTitle(sheet.rows[first]?.map(cellText).filter(Boolean).join(", ") ?? "", 60);
    notes.push(`Left out as ${what}: ${nameRows(found)} (${words}).`);
  }
  const struck = rows.filter((y) => sheet.rows[y]?.some((cell) => detailsOf(cell).isStruck));
  if (struck.length > 0) notes.push(`Struck-out cells count like any others: ${nameRows(struck)}.`);
  return { sheet, header, columns: withOwnNames(columns), rows, notes };
}

function filledIn(row: Cell[] = []): Cell[] {
  return row.filter((cell) => !isBlank(cell));
}

function nameRows(rows: number[]): string {
  return `${rows.length > 1 ? "rows" : "row"} ${formatShortList(rows.map((y) => String(y + 1)))}`;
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
function checkWidths({ rows }: Sheet, filled: number[], width: number): void {
  const y = filled.find((at) => rows[at]?.slice(width).some((cell) => !isBlank(cell)));
  if (y === undefined) return;
  const cells = pluralize(rows[y]?.length ?? 0, "cell");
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
): { rows: number[]; skipped: Map<string, number[]> } {
  const cellsAt = (y: number): Cell[] => filledIn(sheet.rows[y]);
  const footer = footerStart(filled, (y) => width > 1 && isNote(cellsAt(y)));
  const last = filled[footer - 1];
  const labels = filledIn(names).map(cellText);
  const kindOf = (y: number, at: number): string | undefined => {
    if (at >= footer) return "notes under the table";
    if (at === 0 && isUnits(sheet.rows[y], sheet.rows[filled[1] ?? y])) return "units";
    const cells = cellsAt(y);
    const isHeader = width > 1 && labels.length === cells.length;
    if (isHeader && cells.every((cell, x) => cellText(cell) === labels[x]))
      return "the header again";
    return isTotal(cells, y === last || cells.length < width) ? "totals" : undefined;
  };
  const rows: number[] = [];
  const skipped = new Map<string, number[]>();
  for (const [at, y] of filled.entries()) {
    const kind = kindOf(y, at);
    if (kind)
      skipped
        .set(kind, skipped.get(kind) ?? [])
        .get(kind)
        ?.push(y);
    else rows.push(y);
  }
  return { rows, skipped };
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
  return (
    row.length > 1 && words.some(Boolean) && words.every((word, x) => !word || isUnit(word, x))
  );
}

function isNote(cells: Cell[]): boolean {
  return cells.length === 1 && /[:.*©]|(?:\s\S+){3}/.test(cellText(cells[0])) && !isValue(cells[0]);
}

/** "Total" can also be a company's name, but its row is then as full as the others. */
function isTotal([label, ...rest]: Cell[], standsOut: boolean): boolean {
  return standsOut && rest.length > 0 && TOTAL.test(cellText(label).trim()) && rest.every(isValue);
}
