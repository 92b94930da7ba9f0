export type CellValue = string | number | boolean | null;

/** As in a spreadsheet, a date is a number of days since 1900 whose format is a date's. */
export interface DetailedCell {
  value: CellValue;
  /** A number format, such as `#,##0.00`. */
  format?: string;
  /** Without its `=`. The value is null if no spreadsheet has calculated it. */
  formula?: string;
  link?: string;
  comment?: string;
  isStruck?: boolean;
}

export type Cell = CellValue | DetailedCell;

/** A block of cells, counted from 0, ends included. */
interface CellRange {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export interface Sheet {
  name: string;
  hidden?: boolean;
  /** As they lie from A1, empty ones included. Rows differ in length. */
  rows: Cell[][];
  merges?: CellRange[];
  /** Its first row is the header and all others are data, so nothing need be guessed. */
  isRecords?: boolean;
}

/** How a file of delimited text is written. */
export interface CsvDialect {
  separator: string;
  newline: string;
  /** It begins with Excel's `sep=` line, which is not among the rows. */
  namesSeparator?: boolean;
}

/** Any file of rows. CSV and JSON give one sheet, and CSV gives only text. */
export interface Workbook {
  sheets: Sheet[];
  /** What the file holds besides, or what was guessed, in sentences. */
  leftOut: string[];
  dialect?: CsvDialect;
}

export const MAX_WORKBOOK_CELLS = 10_000_000;

/** Whether the bytes begin as a zip does, or as Office's older container. */
export function isContainer(bytes: Uint8Array): boolean {
  return ["80,75,3,4", "208,207,17,224"].includes(bytes.subarray(0, 4).join());
}

export function detailsOf(cell: Cell | undefined): DetailedCell {
  return typeof cell === "object" && cell !== null ? cell : { value: cell ?? null };
}

export function valueOf(cell: Cell | undefined): CellValue {
  return typeof cell === "object" && cell !== null ? cell.value : (cell ?? null);
}

export function isBlank(cell: Cell | undefined): boolean {
  const value = valueOf(cell);
  return typeof value === "string" ? !value.trim() : value === null && !detailsOf(cell).formula;
}

export function filledIn(row: Cell[] = []): Cell[] {
  return row.filter((cell) => !isBlank(cell));
}

/** A, B, … Z, AA. */
export function columnLetters(index: number): string {
  const last = String.fromCharCode(65 + (index % 26));
  return index < 26 ? last : columnLetters(Math.floor(index / 26) - 1) + last;
}
