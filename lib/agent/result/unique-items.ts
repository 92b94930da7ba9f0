// The validator checks `uniqueItems` by comparing every pair, which for a long list holds the server
// for minutes, and it takes no keyword of ours. So lists note when it looks at them, and a bound
// that no list can meet is put on the one that it last saw, if that repeats an item.
import type { Schema } from "@cfworker/json-schema";
import { isJsonObject, type Json } from "@/lib/util/json";

const repeats = new WeakMap<Json[], boolean>();
let lastSeen: Json[] = [];

/** Replaces `uniqueItems: true` within an `allOf`. The value must come from `trackArrayReads`. */
export function uniqueItemsCheck(): Schema[] {
  const unlessUnique = {
    get maxItems(): number | undefined {
      return repeatsAnItem(lastSeen) ? -1 : undefined;
    },
  };
  return [{ minItems: 0 }, unlessUnique];
}

export function trackArrayReads(value: Json): Json {
  const get = (list: Json[], key: PropertyKey): unknown => Reflect.get((lastSeen = list), key);
  return JSON.parse(JSON.stringify(value), (_, inner: Json) =>
    Array.isArray(inner) ? new Proxy(inner, { get }) : inner,
  ) as Json;
}

/** Turns the validator's error about that impossible bound into one about duplicates. */
export function rewordUniqueItemsError(error: string): string {
  return error.replace(/^Array has too many items \(\d+ > -1\)/, "Array has duplicate items");
}

function repeatsAnItem(list: Json[]): boolean {
  const found = repeats.get(list) ?? new Set(list.map(canonical)).size < list.length;
  repeats.set(list, found);
  return found;
}

function canonical(value: Json): string {
  return JSON.stringify(value, (_, inner: Json) =>
    isJsonObject(inner)
      ? Object.fromEntries(Object.entries(inner).toSorted(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );
}
