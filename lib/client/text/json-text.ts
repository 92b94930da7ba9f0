import { MAX_JSON_DEPTH } from "@/lib/domain/limits";
import { isJsonObject, type Json, nestsDeeperThan, parseJson } from "@/lib/util/json";
import { firstChars } from "@/lib/util/text";

const SUMMARY_CHARS = 160;
const MAX_LAID_OUT_CHARS = 100_000;

/** The value in a model's JSON, or `undefined` if it is malformed or too large or deep to draw. */
export function parseDisplayableJson(text: string): Json | undefined {
  if (text.length > MAX_LAID_OUT_CHARS) return undefined;
  const value = parseJson(text);
  return nestsDeeperThan(value, MAX_JSON_DEPTH) ? undefined : value;
}

/** Closes JSON that was cut short, so that it can still be pretty-printed. */
export function closeTruncatedJson(opening: string): string {
  let closers = "";
  let upToLastComma = opening;
  for (const { 0: token, index } of opening.matchAll(/"(?:[^"\\]|\\.)*"|["[\]{},]/g)) {
    if (token === '"') {
      const endsInValue = `${opening}…"${closers}`;
      return parseJson(endsInValue) === undefined ? upToLastComma : endsInValue;
    }
    if (token === ",") upToLastComma = opening.slice(0, index) + closers;
    else if (token === "{") closers = `}${closers}`;
    else if (token === "[") closers = `]${closers}`;
    else if (token === "}" || token === "]") closers = closers.slice(1);
  }
  return upToLastComma;
}

/** JSON laid out over lines. Other text stays as it is. */
export function prettyPrintJson(text: string): string {
  const value = parseDisplayableJson(text);
  return typeof value === "object" ? JSON.stringify(value, null, 2) : text;
}

/** A few words that tell one call of a tool from another: its label, or else its text arguments. */
export function summarizeToolArguments(callArguments: string): string {
  const value = parseJson(callArguments);
  if (!isJsonObject(value)) return "";
  const texts = typeof value.label === "string" ? [value.label] : Object.values(value);
  return firstChars(texts.filter((text) => typeof text === "string").join(" · "), SUMMARY_CHARS);
}
