// The validator cannot be interrupted, and references multiply: 2 kB of schema can ask for 2^40
// steps. So the work of a check is counted before it begins, as if every branch were taken.
import type { Schema } from "@cfworker/json-schema";
import { MAX_SCHEMA_STEPS } from "@/lib/domain/limits";
import { isJsonObject, type Json, type JsonObject } from "@/lib/util/json";
import { pluralize } from "@/lib/util/text";

/** Reading this much of a text, of an object's keys or of what a schema lists is one more step. */
const READ_PER_STEP = 100;

export type SchemaLookup = Record<string, Schema | boolean>;

interface CheckCost {
  /** Where the value has a list with duplicates, to which `uniqueItems` may apply. */
  duplicatesAt: string[];
  /** How much the validator would read to check `uniqueItems` itself. */
  comparedChars: number;
}

/** A part of a schema, and a value that it applies to. */
type Step = [part: Schema | boolean, value: Json, location: string];

/** Throws if checking the value against the schema may take too many steps. */
export function estimateCheckCost(schema: Schema, lookup: SchemaLookup, root: Json): CheckCost {
  const listedCharsOf = memoized(listedChars);
  const inPlaceOf = memoized((part: Schema) => partsAppliedInPlace(part, lookup));
  const summaryOf = memoized(summarizeList);
  const duplicatesAt = new Set<string>();
  let comparedChars = 0;
  let steps = 0;
  function count(more: number): void {
    steps += Math.floor(more);
    if (steps <= MAX_SCHEMA_STEPS) return;
    throw new Error(`checking takes more than ${pluralize(MAX_SCHEMA_STEPS, "step")}`);
  }

  const pending: Step[] = [[schema, root, "#"]];
  function add(step: Step): void {
    count(1);
    pending.push(step);
  }
  for (const [part, value, location] of pending) {
    if (typeof part === "boolean") continue;
    count((listedCharsOf(part) + lengthRead(part, value)) / READ_PER_STEP);
    for (const inner of inPlaceOf(part)) add([inner, value, location]);
    for (const step of stepsInto(part, value, location)) add(step);
    if (!part.uniqueItems || !Array.isArray(value)) continue;
    const { chars, hasDuplicates } = summaryOf(value);
    comparedChars += chars * value.length;
    if (hasDuplicates) duplicatesAt.add(location);
  }
  return { duplicatesAt: [...duplicatesAt], comparedChars };
}

function listedChars(part: Schema): number {
  const names = [
    part.required,
    part.dependentRequired,
    part.dependencies,
    Object.keys(part.properties ?? {}),
  ];
  return JSON.stringify([part.enum, part.const, names]).length;
}

function lengthRead(part: Schema, value: Json): number {
  if (isJsonObject(value)) return Object.keys(value).length;
  const readsText = (part.format ?? part.minLength ?? part.maxLength) !== undefined;
  return readsText && typeof value === "string" ? value.length : 0;
}

/** The parts that apply to the same value as this one. */
function partsAppliedInPlace(part: Schema, lookup: SchemaLookup): (Schema | boolean)[] {
  const { __absolute_ref__, __absolute_dynamic_ref__, __absolute_recursive_ref__ } = part;
  const targets = [__absolute_ref__, __absolute_dynamic_ref__, __absolute_recursive_ref__];
  const referred = targets.map((uri) => (uri === undefined ? undefined : lookup[uri]));
  // A dynamic reference may lead to any anchor instead of its target.
  const anchors = (part.$dynamicRef ?? part.$recursiveRef) ? Object.values(lookup) : [];
  const others = new Set(anchors.filter((one) => isAnchor(one) && !referred.includes(one)));
  return [
    [...referred, ...others, part.not, part.if, part.then, part.else],
    [part.allOf, part.anyOf, part.oneOf].flat(),
    [part.dependentSchemas, part.dependencies].flatMap((named) => Object.values(named ?? {})),
  ]
    .flat()
    .filter(isPart);
}

/** The steps from a value to its items, or to its fields and their names. */
function* stepsInto(part: Schema, value: Json, location: string): Generator<Step> {
  if (Array.isArray(value)) yield* stepsIntoList(part, value, location);
  else if (isJsonObject(value)) yield* stepsIntoObject(part, value, location);
}

function* stepsIntoList(part: Schema, list: Json[], location: string): Generator<Step> {
  const { prefixItems, items, additionalItems, contains, unevaluatedItems } = part;
  const forAny = [items, additionalItems, contains, unevaluatedItems].filter(isPart);
  for (const [at, item] of list.entries()) {
    const forThis = [prefixItems?.[at], Array.isArray(items) ? items[at] : undefined];
    const inners = [...forThis.filter((one) => one !== undefined), ...forAny];
    if (inners.length === 0) return;
    for (const inner of inners) yield [inner, item, `${location}/${at}`];
  }
}

function* stepsIntoObject(part: Schema, object: JsonObject, location: string): Generator<Step> {
  const { properties = {}, additionalProperties, unevaluatedProperties, propertyNames } = part;
  for (const [key, field] of Object.entries(object)) {
    const own = Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
    for (const inner of [own, unevaluatedProperties].filter(isPart)) {
      yield [inner, field, `${location}/${key}`];
    }
    if (isPart(propertyNames)) yield [propertyNames, key, location];
  }
}

function isPart(value: unknown): value is Schema | boolean {
  return typeof value === "boolean" || isJsonObject(value);
}

function isAnchor(part: Schema | boolean): boolean {
  return typeof part !== "boolean" && (part.$dynamicAnchor ?? part.$recursiveAnchor) !== undefined;
}

function summarizeList(list: Json[]): { chars: number; hasDuplicates: boolean } {
  const items = list.map(canonicalJson);
  const chars = items.reduce((sum, item) => sum + item.length, 0);
  return { chars, hasDuplicates: new Set(items).size < items.length };
}

function canonicalJson(value: Json): string {
  return JSON.stringify(value, (_, inner: Json) =>
    isJsonObject(inner)
      ? Object.fromEntries(Object.entries(inner).toSorted(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );
}

function memoized<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}
