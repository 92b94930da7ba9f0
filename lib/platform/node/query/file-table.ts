import type { TypedColumn } from "@/lib/tables/records";
import { isMissing } from "@/lib/tables/spelling";
import { nameRows } from "@/lib/tables/table";
import type { CellValue } from "@/lib/tables/workbook";

/** One file, as SQL sees it. */
export interface FileTable {
  select: string;
  /** What was passed over or left in doubt, in sentences. */
  notes: string[];
  /** After a query has failed: the file read in a better way, if that may mend the failure. */
  revise?(this: void, error: string): Promise<FileTable | undefined>;
}

/** A double holds this many digits exactly. */
const EXACT_DIGITS = 15;
const DECIMAL_DIGITS = 18;
const CENTS_SCALE = 2;
/** Numbers with more decimals are measurements, not money. */
export const MAX_SCALE = 6;

/** Amounts are decimals, so that their sums are exact. */
export function numberType(scale: number, largest: number): string {
  if (scale > MAX_SCALE || largest >= 10 ** (EXACT_DIGITS - scale)) return "DOUBLE";
  return scale === 0 ? "BIGINT" : `DECIMAL(${DECIMAL_DIGITS},${Math.max(scale, CENTS_SCALE)})`;
}

/** The most decimals that any of the numbers has, or one more than MAX_SCALE. */
export function scaleOf(numbers: number[]): number {
  let scale = 0;
  for (const number of numbers) {
    if (Number.isInteger(number)) continue;
    while (scale <= MAX_SCALE && !isMeantAs(number, Number(number.toFixed(scale)))) scale++;
  }
  return scale;
}

/** Binary arithmetic leaves something over: a little in 0.1 + 0.2, and more in 50.01 - 50. */
function isMeantAs(number: number, rounded: number): boolean {
  if (rounded === Number(number.toPrecision(EXACT_DIGITS))) return true;
  return Math.abs(number - rounded) < Math.min(1e-10, Math.abs(number) * 1e-9);
}

export function sqlTypeOf(type: TypedColumn["type"], values: (CellValue | undefined)[]): string {
  if (type !== "number") return type === "text" ? "VARCHAR" : type.toUpperCase();
  const numbers = values.filter((value) => typeof value === "number");
  const largest = numbers.reduce((most, number) => Math.max(most, Math.abs(number)), 0);
  return numberType(scaleOf(numbers), largest);
}

export function doubtNotes(columns: Pick<TypedColumn, "name" | "doubt">[]): string[] {
  const doubts = columns.flatMap(({ name, doubt }) =>
    doubt ? [`The column ${JSON.stringify(name)} is left as text, because ${doubt}.`] : [],
  );
  const way =
    "To settle what is ambiguous, use FROM read_table('FILE', OPTION), with dates='dmy' or 'mdy', decimal='.' or ',', or missing=['words that mean no value']. Ask the person if you cannot tell.";
  return doubts.length > 0 ? [...doubts, way] : [];
}

/** A sum passes over such cells, so the reader must know of them. */
export function missingNotes({ name, type }: TypedColumn, texts: string[]): string[] {
  const words = new Set(texts.map((text) => text.trim()).filter((text) => text && isMissing(text)));
  if (type === "text" || words.size === 0) return [];
  const quoted = [...words].map((word) => JSON.stringify(word)).join(" or ");
  return [`In the column ${JSON.stringify(name)}, a cell with ${quoted} is NULL.`];
}

export const TO_KEEP_ROWS = "To keep every row, use FROM read_table('FILE', all_rows=true).";

/** Some programs leave out a row's last empty cells, but so does a file that was cut or damaged. */
export function shortRowNotes(rows: number[]): string[] {
  if (rows.length === 0) return [];
  return [
    `There are fewer cells than columns in ${nameRows(rows)}. The last ones are taken as empty.`,
  ];
}
