import type { Card } from "@/lib/domain/session";
import type { Json } from "@/lib/util/json";
import { closeTruncatedJson, parseDisplayableJson } from "../text/json-text";

/** The opening of a child's result as one line, with each value as it was written. */
export function summarizeResult({ preview }: Card): string {
  if (preview?.format !== "json") return preview?.text ?? "";
  const { text, shortened } = preview;
  return lineOf(parseDisplayableJson(shortened ? closeTruncatedJson(text) : text) ?? text);
}

function lineOf(value: Json): string {
  if (value === null || typeof value !== "object") return String(value);
  if (Array.isArray(value)) return value.map(lineOf).join(", ");
  return Object.entries(value)
    .map(([name, field]) => `${name}: ${lineOf(field)}`)
    .join(", ");
}
