import Papa from "papaparse";
import type { Json } from "@/lib/util/json";
import { firstChars } from "@/lib/util/text";
import { cellText, type ResultColumn, type ResultRow } from "./result-table";

/** Excel holds 32,767 characters in a cell, and reads what is left over as further rows. */
const MAX_CELL_CHARS = 32_000;
const CUT_NOTE = "… [Cut here. The JSON file has the whole value.]";
/**
 * Spreadsheets skip whitespace before a formula, and some take the full-width signs too. A negative
 * amount, such as -10%, is no formula.
 */
const FORMULA = /^(?!-\p{Sc}?\d[\d.,]*%?$)(?:[\t\r\n]|[\s\p{Cc}]*[=+\-@＝＋－＠])/u;
/**
 * Where semicolons or tabs separate columns, a cell can begin after one or after a line break, even
 * inside quotes. Prose often has a sign there, so only "=" counts, or a sign that leads to a
 * function or a program.
 */
const FORMULA_AFTER_SEPARATOR = /(?<=[;\t\r\n])(?=[ "]*(?:=|[+\-@][^;\t\r\n]*(?:\w\(|\|)))/g;

/** With the byte-order mark and the line ends that Excel needs. No cell can run as a formula. */
export function resultsAsCsv(rows: ResultRow[], columns: ResultColumn[]): string {
  const header = columns.map(({ name }) => csvCell(name));
  const lines = rows.map((row) => columns.map(({ valueOf }) => csvCell(valueOf(row))));
  const quotes = (cell: unknown): boolean => typeof cell === "string" && cell !== "";
  return `\uFEFF${Papa.unparse([header, ...lines], { quotes, escapeFormulae: FORMULA })}\r\n`;
}

function csvCell(value: Json | undefined): string | number {
  if (typeof value === "number") return value;
  const text = cellText(value).replace(FORMULA_AFTER_SEPARATOR, "'");
  return text.length > MAX_CELL_CHARS ? firstChars(text, MAX_CELL_CHARS) + CUT_NOTE : text;
}

export function resultsAsJson(rows: ResultRow[]): string {
  const children = rows.map(({ card: { id, parentId, label, status, error }, found }) => {
    return { id, parentId, label, status, error, result: found?.result ?? null };
  });
  return `${JSON.stringify(children, null, 2)}\n`;
}
