import { isoText, writtenDate, type DateOrder } from "./dates";
import { marksOf, numberValue, writtenNumber, type DecimalMark } from "./numbers";
import type { CellValue } from "./workbook";

/** How a column of text writes its values. */
export type Spelling =
  | { type: "number"; decimal: DecimalMark; unit: string }
  | { type: "date" | "timestamp"; order: DateOrder }
  | { type: "boolean" }
  /** `doubt` says why a column that looks like numbers or dates is not read as them. */
  | { type: "text"; doubt?: string; stray?: string };

/** What settles a spelling where a column's own values do not. */
export interface Conventions {
  decimal?: DecimalMark;
  order?: DateOrder;
}

/** Among numbers or dates, these say that there is no value. */
const MISSING = /^(?:|-|–|—|n\/?a|#n\/a|null|nan|none)$/i;
/** What can show a decimal mark, or the order of a date's parts. */
const TELLING = /[.,/]|^\s*\d\d?-/;
/** With this share of numbers or dates, the rest of a column is probably a mistake. */
const MOSTLY = 0.8;

export function isMissing(text: string): boolean {
  return MISSING.test(text.trim());
}

export function spellingOf(texts: string[], conventions: Conventions = {}): Spelling {
  const values = [...new Set(texts)].map((text) => text.trim()).filter((text) => !isMissing(text));
  if (values.length === 0) return { type: "text" };
  if (values.every((text) => /^(?:true|false)$/i.test(text))) return { type: "boolean" };
  return (
    numberSpelling(values, conventions) ?? dateSpelling(values, conventions) ?? { type: "text" }
  );
}

/** What the columns that leave no doubt have in common, since one program wrote them all. */
export function conventionsOf(columns: string[][], separator?: string): Conventions {
  const decimals = new Set<DecimalMark>();
  const orders = new Set<DateOrder>();
  for (const texts of columns.filter((one) => one.some((text) => TELLING.test(text)))) {
    const spelling = spellingOf(texts);
    if ("order" in spelling && spelling.order !== "ymd") orders.add(spelling.order);
    if ("decimal" in spelling && texts.some((text) => /[.,]/.test(text))) {
      decimals.add(spelling.decimal);
    }
  }
  const [order] = orders.size === 1 ? orders : [];
  const [decimal] = decimals.size === 1 ? decimals : [];
  // A decimal comma is what makes a spreadsheet separate its columns with something else.
  const isPlain = separator === "," && !columns.some((texts) => texts.some(hasCommaInNumber));
  return { order, decimal: decimal ?? (isPlain ? "." : undefined) };
}

function hasCommaInNumber(text: string): boolean {
  return text.includes(",") && writtenNumber(text.trim()) !== undefined;
}

/** Undefined if the text does not have that spelling. A date comes back as `2024-03-01`. */
export function parseAs(spelling: Spelling, text: string): CellValue | undefined {
  if (spelling.type === "text") return text;
  const value = text.trim();
  if (isMissing(value)) return null;
  if (spelling.type === "boolean") return { true: true, false: false }[value.toLowerCase()];
  if (spelling.type === "number") {
    const written = writtenNumber(value);
    if (!written || !marksOf(written.digits).includes(spelling.decimal)) return undefined;
    return numberValue(written, spelling.decimal);
  }
  const time = writtenDate(value)?.readings.get(spelling.order);
  return time === undefined ? undefined : isoText(time, spelling.type === "timestamp");
}

function doubt(why: string): Spelling {
  return { type: "text", doubt: why };
}

export function spoiltBy(stray: string, kind: "number" | "date"): Spelling {
  return { type: "text", doubt: `${JSON.stringify(stray)} is not a ${kind}`, stray };
}

/** Each value as `read` takes it. Undefined as soon as too many are something else. */
function readMost<Read>(
  values: string[],
  read: (text: string) => Read | undefined,
): { found: (Read & { text: string })[]; stray?: string } | undefined {
  const found: (Read & { text: string })[] = [];
  const strays: string[] = [];
  for (const text of values) {
    const one = read(text);
    if (one) found.push({ ...one, text });
    else if (strays.push(text) > Math.max(1, values.length * (1 - MOSTLY))) return undefined;
  }
  return found.length >= strays.length ? { found, stray: strays[0] } : undefined;
}

function numberSpelling(values: string[], conventions: Conventions): Spelling | undefined {
  const { found, stray } = readMost(values, writtenNumber) ?? {};
  if (!found) return undefined;
  // Codes, some of which begin with a zero.
  if (stray !== undefined && /^\+?\d+$/.test(stray)) return undefined;
  if (stray !== undefined) return spoiltBy(stray, "number");
  const units = [...new Set(found.map(({ unit }) => unit))].filter(Boolean);
  const [unit = ""] = units;
  const bare = found.find((one) => !one.unit && /[1-9]/.test(one.digits));
  if (units.length > 1) return doubt(`it has amounts in both ${unit} and ${units[1]}`);
  if (unit === "%" && bare) return doubt(`it has percentages, and also "${bare.text}"`);
  const onlyComma = found.find(({ digits }) => !marksOf(digits).includes("."));
  const onlyPoint = found.find(({ digits }) => !marksOf(digits).includes(","));
  if (onlyComma && onlyPoint) {
    return doubt(`"${onlyPoint.text}" and "${onlyComma.text}" have different decimal marks`);
  }
  const unclear = found.find(({ digits }) => /[.,]/.test(digits));
  if (onlyComma || onlyPoint || !unclear) {
    return { type: "number", decimal: onlyComma ? "," : ".", unit };
  }
  const decimal = conventions.decimal ?? (isGrouped(found) ? "." : undefined);
  if (decimal) return { type: "number", decimal, unit };
  return doubt(`the mark in "${unclear.text}" may separate thousands or decimals`);
}

/** Such as `950` beside `1,200`: every number without a comma is too small to need one. */
function isGrouped(numbers: { digits: string }[]): boolean {
  const others = numbers.filter(({ digits }) => !digits.includes(","));
  return others.length > 0 && others.every(({ digits }) => /^\d{1,3}$/.test(digits));
}

function dateSpelling(values: string[], conventions: Conventions): Spelling | undefined {
  const { found, stray } = readMost(values, writtenDate) ?? {};
  if (!found) return undefined;
  if (stray !== undefined) return spoiltBy(stray, "date");
  const type = found.some(({ hasTime }) => hasTime) ? "timestamp" : "date";
  const misfit = (order: DateOrder): string | undefined =>
    found.find(({ readings }) => !readings.has(order))?.text;
  if (!misfit("ymd")) return { type, order: "ymd" };
  const [monthFirst, dayFirst] = [misfit("dmy"), misfit("mdy")];
  if (monthFirst && dayFirst) {
    return doubt(`"${dayFirst}" has the day first, and "${monthFirst}" the month`);
  }
  if (monthFirst || dayFirst) return { type, order: dayFirst ? "dmy" : "mdy" };
  if (conventions.order) return { type, order: conventions.order };
  const unclear = found.find(({ readings }) => readings.get("dmy") !== readings.get("mdy"));
  if (!unclear) return { type, order: "dmy" };
  return doubt(`"${unclear.text}" may have the day or the month first`);
}
