import { isJsonObject, type Json, nestsDeeperThan, parseJson } from "@/lib/domain/json";
import { MAX_JSON_DEPTH } from "@/lib/domain/limits";

const GIST_CHARS = 160;

/** The value in a model's JSON, or `undefined` if it is malformed or too deep to draw. */
export function readableJson(text: string): Json | undefined {
  const value = parseJson(text);
  return nestsDeeperThan(value, MAX_JSON_DEPTH) ? undefined : value;
}

/** JSON laid out over lines. Other text stays as it is. */
export function indented(text: string): string {
  const value = readableJson(text);
  return typeof value === "object" ? JSON.stringify(value, null, 2) : text;
}

/** A few words that tell one call of a tool from another: its label, or else its text arguments. */
export function gistOf(callArguments: string): string {
  const value = parseJson(callArguments);
  if (!isJsonObject(value)) return "";
  const texts = typeof value.label === "string" ? [value.label] : Object.values(value);
  return texts
    .filter((text) => typeof text === "string")
    .join(" · ")
    .slice(0, GIST_CHARS);
}
