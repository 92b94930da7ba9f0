import { Problem } from "@/lib/util/problem";
import { asTitle } from "@/lib/util/text";
import { cellText } from "./cell-text";
import { writtenDate } from "./dates";
import { writtenNumber } from "./numbers";
import { isBlank, valueOf, type Cell } from "./workbook";

const SAMPLE_ROWS = 200;
const YEAR = /^(?:19|20)\d\d$/;

/** A row that is not empty. */
interface Line {
  index: number;
  cells: Cell[];
  filled: number;
  /** The number of columns up to its last filled cell. */
  reach: number;
}

/** The index of the row that names the columns, under whatever title and notes stand above it. */
export function findHeader(rows: Cell[][]): number {
  const lines = firstLines(rows);
  const reach = usualReach(lines);
  const table = lines.filter((line) => line.reach >= reach);
  const filled = Math.max(...table.map((line) => line.filled));
  const at = lines.findIndex((line) => line.reach >= reach && line.filled * 2 >= filled);
  const [line, above, below] = [lines[at], lines[at - 1], lines.slice(at + 1)];
  if (!line) throw new Problem(422, "It has no rows.");
  // A header may leave its last columns unnamed, or have a row with too many cells beneath it.
  const isClose = above && above.filled > 1 && above.filled * 2 > filled && !values(above).length;
  if (isData(line, below)) {
    if (isClose) return above.index;
    throw new Problem(422, `It has no header: ${describe(line)} holds values, not column names.`);
  }
  if (isClose && above.index === line.index - 1 && !below.some((one) => values(one).length > 0)) {
    throw new Problem(422, `Its header may be ${describe(above)} or ${describe(line)}.`);
  }
  const [next] = below;
  // A title with a date far to its right, or the names of groups of columns.
  const isHeading = next && next.filled > line.filled + 1 && values(next).length === 0;
  return isHeading && !isData(next, below.slice(1)) && below.some((one) => values(one).length > 0)
    ? next.index
    : line.index;
}

function firstLines(rows: Cell[][]): Line[] {
  const lines: Line[] = [];
  for (const [index, cells] of rows.entries()) {
    const filled = cells.filter((cell) => !isBlank(cell)).length;
    const reach = cells.findLastIndex((cell) => !isBlank(cell)) + 1;
    if (filled > 0 && lines.push({ index, cells, filled, reach }) === SAMPLE_ROWS) break;
  }
  return lines;
}

/** The reach of the rows that hold most of the cells. */
function usualReach(lines: Line[]): number {
  const cells = new Map<number, number>();
  for (const { reach, filled } of lines) cells.set(reach, (cells.get(reach) ?? 0) + filled);
  return [...cells].toSorted((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

/** Whether a cell is a number or a date, however it is stored. */
export function isValue(cell: Cell | undefined): boolean {
  const value = valueOf(cell);
  if (typeof value !== "string") return value !== null;
  const text = value.trim();
  return /^\d+$/.test(text) || Boolean(writtenNumber(text) ?? writtenDate(text));
}

function values({ cells }: Line): string[] {
  return cells.filter(isValue).map((cell) => cellText(cell).trim());
}

/** Columns are also named by years, by dates in order, or by 1, 2, 3. */
function isData(line: Line, below: Line[]): boolean {
  const found = values(line);
  if (found.length === 0) return false;
  const yearsBelow = below[0] ? values(below[0]).filter((text) => YEAR.test(text)).length : 0;
  if (found.every((text) => YEAR.test(text))) return yearsBelow >= found.length;
  const isDate = (cell?: Cell): boolean => writtenDate(cellText(cell).trim()) !== undefined;
  const beneath = line.cells.flatMap((cell, x) =>
    isValue(cell) ? [below[0]?.cells[x] ?? null] : [],
  );
  if (found.every(isDate) && beneath.every((cell) => isValue(cell) && !isDate(cell))) return false;
  if (found.length < 3) return true;
  const days = found.map((text) => [...(writtenDate(text)?.readings.values() ?? [])][0] ?? NaN);
  const inOrder = days.every((day, at) => day > (days[at - 1] ?? -Infinity));
  return !inOrder && !found.every((text, at) => Number(text) === Number(found[0]) + at);
}

function describe({ index, cells }: Line): string {
  return `row ${index + 1} (${asTitle(cells.slice(0, 8).map(cellText).join(", "), 60)})`;
}
