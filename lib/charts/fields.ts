import { splitAccessPath } from "vega";
import { type Json, type JsonObject } from "@/lib/util/json";
import { firstChars } from "@/lib/util/text";
import type { ChartData } from "./data";
import { chartFault, partsOf } from "./spec";

// Vega draws a field that is missing, or a value of the wrong kind, as nothing and without a word.

/** The keys whose text, or list of texts, names fields. */
const FIELD_KEYS = [
  "field",
  "groupby",
  "fold",
  "flatten",
  "repeat",
  "density",
  "regression",
  "loess",
];
const FIELD_IN_EXPRESSION = /\bdatum(?:\.([\p{L}_$][\p{L}\d_$]*)|\[(["'])(.+?)\2\])/gu;
/** What these transforms call their results, unless they are given an `as`. */
const DEFAULT_OUTPUTS = {
  fold: ["key", "value"],
  density: ["value", "density"],
  quantile: ["prob", "value"],
  sequence: ["data"],
};
/** With these, the fields depend on the data's values or on its geometry. */
const OPEN_ENDED_KEYS = ["pivot", "projection", "graticule", "sphere", "feature", "property"];
const MAX_LISTED_CHARS = 600;
const ISO_DAY = /^([12]\d{3})(?:-(\d\d)(?:-(\d\d))?)?$/;
/** Such as 03/04/2025, which JavaScript always reads with the month first. */
const DAY_OR_MONTH_FIRST = /^\d\d?[./-]\d\d?[./-]\d{2,4}\b/;

/** Refuses a field that the rows lack or cannot give, and mends what has only one meaning. */
export function reconcileFields(spec: JsonObject, data: ChartData[]): void {
  const rows = data.flatMap((source) => source.rows);
  const doubts = new Map(data.flatMap((source) => source.doubts));
  const parts = [...partsOf(spec)];
  const columns = new Set<string>();
  for (const row of rows) for (const name in row) columns.add(name);
  const derived = new Set(parts.flatMap(outputsOf));
  if (!parts.some((part) => OPEN_ENDED_KEYS.some((key) => key in part))) {
    checkNames(parts, columns, derived);
  }
  const isFiltered = parts.some((part) => "filter" in part);
  const isUtc = parts.some(({ timeUnit, type }) => /utc/.test(JSON.stringify([timeUnit, type])));
  for (const part of parts) {
    const { field } = part;
    if (typeof field !== "string" || !columns.has(field)) continue;
    escapeField(part, field);
    const isTime = part.type === "temporal" || "timeUnit" in part;
    if (isTime && !isUtc) for (const row of rows) localizeDay(row, field);
    if (derived.has(field) || !(isTime || isMeasured(part))) continue;
    const doubt = doubts.get(field);
    if (doubt) throw chartFault(`The field ${JSON.stringify(field)} is only text: ${doubt}.`);
    // A filter may be there to remove the very rows that would not fit.
    if (isFiltered) continue;
    if (isTime) checkValues(rows, field, "date in the form 2025-03-31", isDate);
    else checkValues(rows, field, "number", isNumber);
  }
}

function textsIn(value: Json | undefined): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

function outputsOf(part: JsonObject): string[] {
  const named = textsIn(part.as).flatMap((name) => [name, `${name}_end`]);
  const defaults = Object.entries(DEFAULT_OUTPUTS).filter(([key]) => key in part);
  return [...named, ...defaults.flatMap(([, names]) => names)];
}

function checkNames(parts: JsonObject[], columns: Set<string>, derived: Set<string>): void {
  const known = new Set([...columns, ...derived]);
  for (const part of parts) {
    const inExpressions = textsIn([part.calculate ?? null, part.filter ?? null])
      .flatMap((expression) => [...expression.matchAll(FIELD_IN_EXPRESSION)])
      .map(([, dotted, , quoted]) => dotted ?? quoted ?? "");
    const missing = [...FIELD_KEYS.flatMap((key) => textsIn(part[key])), ...inExpressions].find(
      (field) => field !== "*" && !known.has(field) && !known.has(splitAccessPath(field)[0] ?? ""),
    );
    if (missing === undefined) continue;
    const fields = firstChars(JSON.stringify([...columns]), MAX_LISTED_CHARS);
    throw chartFault(`Its data has no field ${JSON.stringify(missing)}. It has ${fields}.`);
  }
}

/** Vega would read "No. of orders" as a path into an object, and show the escapes in its title. */
function escapeField(part: JsonObject, field: string): void {
  part.field = field.replace(/[.[\]'"]/g, "\\$&");
  if (part.field === field || "title" in part) return;
  const [measure] = textsIn(part.aggregate);
  part.title = measure
    ? `${measure.replace(/^./, (first) => first.toUpperCase())} of ${field}`
    : field;
}

/** JavaScript reads "2025-03-01" as midnight in UTC, which in America is still February. */
function localizeDay(row: JsonObject, field: string): void {
  const value = row[field];
  if (typeof value !== "string" && typeof value !== "number") return;
  const [, year, month = "01", day = "01"] = ISO_DAY.exec(String(value)) ?? [];
  if (year) row[field] = `${year}-${month}-${day}T00:00:00`;
}

function isMeasured({ type, aggregate }: JsonObject): boolean {
  if (aggregate === undefined) return type === "quantitative";
  return ["sum", "mean", "average", "median"].some((name) => name === aggregate);
}

function isNumber(value: Json): boolean {
  return !Number.isNaN(Number(value));
}

function isDate(value: Json): boolean {
  if (typeof value !== "string") return true;
  return !DAY_OR_MONTH_FIRST.test(value) && !Number.isNaN(Date.parse(value));
}

function checkValues(
  rows: JsonObject[],
  field: string,
  kind: string,
  fits: (value: Json) => boolean,
): void {
  const wrong = rows.map((row) => row[field] ?? "").find((value) => value !== "" && !fits(value));
  if (wrong === undefined) return;
  const [name, value] = [field, wrong].map((text) => firstChars(JSON.stringify(text), 80));
  throw chartFault(`The field ${name} holds ${value}, which is no ${kind}.`);
}
