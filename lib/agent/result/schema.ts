import {
  dereference,
  format,
  Validator,
  type OutputUnit,
  type Schema,
} from "@cfworker/json-schema";
import { RE2JS } from "re2js";
import { z } from "zod";
import { MAX_JSON_DEPTH, MAX_SCHEMA_CHARS } from "@/lib/domain/limits";
import { parseInput } from "@/lib/domain/requests";
import { isJsonObject, nestsDeeperThan, type Json, type JsonObject } from "@/lib/util/json";
import { errorMessage, Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { estimateCheckCost, type SchemaLookup } from "./schema-cost";

export const SUMMARY_SCHEMA: JsonObject = {
  type: "object",
  properties: { summary: { type: "string", description: "Your complete answer, in Markdown." } },
  required: ["summary"],
};

const MAX_REPORTED_ERRORS = 10;
/** Comparing every pair of a list's items reads the whole list once for each of them. */
const MAX_COMPARED_CHARS = 10_000_000;

const BOUNDS = ["minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"];
const typeName = z.enum(["array", "boolean", "integer", "null", "number", "object", "string"]);
const subschema = z.union([z.boolean(), z.looseObject({})], "must be a schema");
const subschemas = z.array(subschema).min(1);

/** The validator takes a schema on trust, so the keywords that people get wrong are checked here. */
const keywords = z
  .object({
    type: z.union([typeName, z.array(typeName)], `must be one of ${typeName.options.join(", ")}`),
    properties: z.record(z.string(), subschema),
    required: z.array(z.string()),
    enum: z.array(z.unknown()).min(1),
    anyOf: subschemas,
    allOf: subschemas,
    oneOf: subschemas,
    ...Object.fromEntries(BOUNDS.map((bound) => [bound, z.number()])),
    pattern: z.string(),
    patternProperties: z.never("is not supported; use propertyNames with a pattern"),
  })
  .partial();

type Check = (value: Json) => string[];
const checks = new WeakMap<JsonObject, Check>();

/** Throws a Problem that says why a schema cannot describe a result. */
export function checkResultSchema(schema: JsonObject): void {
  try {
    if (schema.type !== "object") throw new Error('its top level must have "type": "object"');
    if (nestsDeeperThan(schema, MAX_JSON_DEPTH)) {
      throw new Error(`it nests deeper than ${MAX_JSON_DEPTH} levels`);
    }
    if (JSON.stringify(schema).length > MAX_SCHEMA_CHARS) {
      throw new Error(`it is longer than ${pluralize(MAX_SCHEMA_CHARS, "character")}`);
    }
    checkFor(schema)({});
  } catch (error) {
    throw new Problem(400, `The schema cannot be used: ${errorMessage(error)}`);
  }
}

/** What is wrong with the arguments of a `final_output` call. Empty if they conform. */
export function validateResult(args: Json | undefined, schema: JsonObject | null): string[] {
  if (args === undefined) return ["The arguments are not valid JSON."];
  if (!isJsonObject(args)) return ["The arguments must be a JSON object, not a string or a list."];
  if (nestsDeeperThan(args, MAX_JSON_DEPTH)) {
    return [`The arguments nest deeper than ${MAX_JSON_DEPTH} levels.`];
  }
  try {
    return checkFor(schema ?? SUMMARY_SCHEMA)(args).slice(0, MAX_REPORTED_ERRORS);
  } catch (error) {
    return [`The schema could not be applied: ${errorMessage(error)}`];
  }
}

function checkFor(schema: JsonObject): Check {
  const check = checks.get(schema) ?? compile(structuredClone(schema));
  checks.set(schema, check);
  return check;
}

function compile(schema: Schema): Check {
  const lookup = dereference(schema);
  const patterns: Record<string, (text: string) => boolean> = {};
  for (const part of partsOf(lookup)) {
    parseInput(keywords, part);
    if (part.$ref !== undefined && lookup[part.__absolute_ref__ ?? part.$ref] === undefined) {
      throw new Error(`$ref ${JSON.stringify(part.$ref)} points to nothing in it`);
    }
    // The validator's own expression for this backtracks on any long host name without a dot.
    if (part.format === "url") part.format = "uri";
    if (part.pattern === undefined) continue;
    // A backtracking match can hold the whole server for hours. RE2 takes linear time, so each
    // pattern becomes a custom format that uses it.
    const expression = RE2JS.compile(RE2JS.translateRegExp(part.pattern));
    const name = `/${part.pattern}/`;
    patterns[name] = (text) => expression.matcher(text).find();
    part.allOf = [...(part.allOf ?? []), { format: name }];
    delete part.pattern;
  }
  const whole = new Validator(schema, { shortCircuit: false });
  const quick = new Validator(withoutUniqueItems(schema), { shortCircuit: false });

  return (value) => {
    const { duplicatesAt, comparedChars } = estimateCheckCost(schema, lookup, value);
    // The validator finds duplicates by comparing every pair, which takes minutes for a long list.
    // It is asked only whether the schema allows duplicates that are known to be there.
    if (duplicatesAt.length > 0 && comparedChars > MAX_COMPARED_CHARS) {
      return duplicatesAt.map((location) => `At ${location}: Array has duplicate items.`);
    }
    // All validators share one table of formats, so these stay in it only during the check.
    Object.assign(format, patterns);
    try {
      return causesIn((duplicatesAt.length > 0 ? whole : quick).validate(value).errors);
    } finally {
      for (const name in patterns) delete format[name];
    }
  };
}

function partsOf(lookup: SchemaLookup): Schema[] {
  return [...new Set(Object.values(lookup))].filter((part) => typeof part !== "boolean");
}

function withoutUniqueItems(schema: Schema): Schema {
  const copy = structuredClone(schema);
  for (const part of partsOf(dereference(copy))) delete part.uniqueItems;
  return copy;
}

/** The validator also reports each enclosing keyword, just before its causes. */
function causesIn(errors: OutputUnit[]): string[] {
  return errors
    .filter((error, at) => !errors[at + 1]?.keywordLocation.startsWith(`${error.keywordLocation}/`))
    .map(({ instanceLocation, error }) => `At ${instanceLocation}: ${error}`);
}
