import { cellText } from "./cell-text";
import { isValue } from "./header";
import { marksOf, numberValue, writtenNumber, type DecimalMark } from "./numbers";
import { columnLetters, filledIn, isBlank, valueOf, type Cell } from "./workbook";

const WORDS =
  "(?:grand|sub)?[ -]?totals?|(?:gesamt|zwischen)?summe|gesamt(?:ergebnis)?|totale|totaal|suma|soma|итого|合計|合计|总计";
const PLAIN_LABEL = new RegExp(`^(?:${WORDS}|sum):?$`, "i");
/** Also "Total sales" and "North total", and so "Total Recall" too. */
export const TOTAL_LABEL = new RegExp(
  `^(?:(?:${WORDS})(?:[ :(].{0,40})?|sum:?|.{1,40} (?:sub)?total:?)$`,
  "i",
);
const STATISTIC = /^(?:average|mean|median|count|min(?:imum)?|max(?:imum)?):?$/i;
const COLUMN_SUM = /^(?:SUM\(|SUBTOTAL\((?:10)?9,)([A-Z]+)\d+:\1\d+\)$/;
/** A label stands among a row's first cells, and a grand total among the table's last rows. */
const NEAR = 3;
const HALF_CENT = 0.005;

export interface Totals {
  sure: Set<number>;
  /** Labelled like totals, with nothing to bear it out. */
  possible: number[];
}

/** Which of the rows at `body` repeat what the others hold. A label alone can be a firm's name. */
export function findTotals(rows: Cell[][], body: number[]): Totals {
  const totals: Totals = { sure: new Set(), possible: [] };
  const rowAt = (at: number): Cell[] => rows[body[at] ?? -1] ?? [];
  const details = (): Cell[][] => body.filter((y) => !totals.sure.has(y)).map((y) => rows[y] ?? []);
  let groupStart = 0;
  for (const [at, y] of body.entries()) {
    const row = rowAt(at);
    const isLast = at === body.length - 1;
    const isLabelled = hasTotalLabel(row);
    const lacksLabel = isLast && at > 1 && isBlank(row[0]) && !isBlank(rowAt(at - 1)[0]);
    const addsUp = (): boolean =>
      isSumOf(
        row,
        body.slice(groupStart, at).map((above) => rows[above] ?? []),
      ) ||
      ((at === 0 || at >= body.length - NEAR) && isSumOf(row, details()));
    const standsOut = (): boolean => isLast || hasGap(row, rowAt(at - 1), rowAt(at + 1));
    const isSure =
      row.some(sumsOwnColumn) ||
      (totals.sure.has(body[at - 1] ?? -1) && isLabelOverValues(row, STATISTIC)) ||
      (isLabelled && isLabelOverValues(row, PLAIN_LABEL) && standsOut()) ||
      ((isLabelled || lacksLabel) && addsUp());
    if (isSure) totals.sure.add(y);
    else if (isLabelled && row.some(isValue)) totals.possible.push(y);
    if (isSure || isLabelled) groupStart = at + 1;
  }
  return totals;
}

function hasTotalLabel(row: Cell[]): boolean {
  const first = filledIn(row).slice(0, NEAR).map(valueOf);
  return first.some((value) => typeof value === "string" && TOTAL_LABEL.test(value.trim()));
}

function isLabelOverValues(row: Cell[], label: RegExp): boolean {
  const [first, ...rest] = filledIn(row);
  return rest.length > 0 && label.test(cellText(first).trim()) && rest.every(isValue);
}

/** Whether it leaves a cell empty that the rows of data around it fill. */
function hasGap(row: Cell[], above: Cell[], below: Cell[]): boolean {
  const next = hasTotalLabel(below) ? above : below;
  return above.some((cell, x) => isBlank(row[x]) && !isBlank(cell) && !isBlank(next[x]));
}

function sumsOwnColumn(cell: Cell, x: number): boolean {
  const formula = typeof cell === "object" ? cell?.formula : undefined;
  return (
    formula !== undefined && COLUMN_SUM.exec(formula.replaceAll("$", ""))?.[1] === columnLetters(x)
  );
}

/** Half of its numbers are enough, since the others may be years, rates or averages. */
function isSumOf(row: Cell[], parts: Cell[][]): boolean {
  return ([".", ","] as const).some((mark) => {
    const matches = row.flatMap((cell, x) => {
      const total = amountOf(cell, mark);
      if (!total) return [];
      const sum = parts.reduce((so, part) => so + (part === row ? 0 : amountOf(part[x], mark)), 0);
      return [Math.abs(sum - total) < HALF_CENT];
    });
    return matches.length > 0 && matches.filter(Boolean).length * 2 >= matches.length;
  });
}

function amountOf(cell: Cell | undefined, mark: DecimalMark): number {
  const value = valueOf(cell);
  if (typeof value === "number") return value;
  const written = typeof value === "string" ? writtenNumber(value.trim()) : undefined;
  return written && marksOf(written.digits).includes(mark) ? numberValue(written, mark) : 0;
}
