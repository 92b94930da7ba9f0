import { diffWordsWithSpace } from "diff";
import type { Comparison, Trial } from "@/lib/domain/trials";
import { isJsonObject, type Json, type JsonObject } from "@/lib/util/json";

/** Comparing takes quadratic time. */
const MAX_EDITS = 400;
/** Two texts that share less than this are different texts, and marks would only be noise. */
const MIN_SHARED = 0.3;

export interface Piece {
  text: string;
  kind: "same" | "added" | "removed";
}

/** The schema's fields, and then any others that a result has. None if there is no result. */
export function fieldsOf({ fields, original, trials }: Comparison): string[] {
  const results = [original, ...trials].map(({ result }) => result ?? {});
  const given = new Set(results.flatMap((result) => Object.keys(result)));
  return [...new Set([...fields.filter((field) => given.has(field)), ...given])];
}

/** Equal values have the same text, in whatever order their keys came. */
export function fieldText(result: JsonObject | null, field: string): string | undefined {
  const value = result && Object.hasOwn(result, field) ? result[field] : undefined;
  if (value === undefined || typeof value === "string") return value;
  return JSON.stringify(value, (_, inner: Json) => withSortedKeys(inner), 2);
}

function withSortedKeys(value: Json): Json {
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

/** Word by word. Undefined if the two have too little in common for that to help. */
export function piecesBetween(before: string, after: string): Piece[] | undefined {
  const pieces = diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS })?.map(
    ({ value, added, removed }): Piece => ({
      text: value,
      kind: added ? "added" : removed ? "removed" : "same",
    }),
  );
  const shared = pieces?.filter(({ kind }) => kind === "same").map(({ text }) => text.trim());
  const enough = MIN_SHARED * Math.min(before.length, after.length);
  return shared && shared.join("").length > enough ? pieces : undefined;
}

/** The newest trial of each child, where that can be adopted. */
export function newestAdoptable(comparisons: Comparison[]): Trial[] {
  return comparisons.flatMap(({ trials }) => trials.slice(-1)).filter(canBeAdopted);
}

export function canBeAdopted({ state, status }: Trial): boolean {
  return state === "open" && status === "completed";
}
