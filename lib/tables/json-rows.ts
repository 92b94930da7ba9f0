import { isJsonObject, parseJson, type Json } from "@/lib/util/json";
import { Problem } from "@/lib/util/problem";
import type { Cell } from "./workbook";

/** A string, or a whole number that is too long for JavaScript to hold, such as an id. */
const STRING_OR_LONG_NUMBER = /"(?:[^"\\]+|\\.)*"|(?<![\d.])(-?\d{16,})(?![\d.eE])/g;

/** A header and rows, from JSON Lines or a list of objects. Undefined for any other text. */
export function parseJsonRows(text: string): Cell[][] | undefined {
  if (!/^\s*(?:\[\s*)?\{/.test(text.slice(0, 1_000))) return undefined;
  const exact = /\d{16}/.test(text)
    ? text.replace(STRING_OR_LONG_NUMBER, (found, digits) => (digits ? `"${found}"` : found))
    : text;
  const whole = parseJson(exact);
  const records = whole === undefined ? linesOf(exact) : [whole].flat().map(recordOf);
  const names = [...new Set(records.flatMap((record) => [...record.keys()]))];
  return [names, ...records.map((record) => names.map((name) => cellOf(record.get(name))))];
}

function linesOf(text: string): Map<string, Json>[] {
  return text.split(/\r\n?|\n/).flatMap((line, at) => {
    return line.trim() ? [recordOf(parseJson(line), at)] : [];
  });
}

function recordOf(value: Json | undefined, at: number): Map<string, Json> {
  if (isJsonObject(value)) return new Map(Object.entries(value));
  throw new Problem(422, `Row ${at + 1} is not a whole JSON object.`);
}

function cellOf(value: Json | undefined): Cell {
  return typeof value === "object" && value !== null ? JSON.stringify(value) : (value ?? null);
}
