import { dereference, format, Validator, type Schema } from "@cfworker/json-schema";
import { RE2JS } from "re2js";
import { z } from "zod";
import { MAX_JSON_DEPTH, MAX_SCHEMA_CHARS, MAX_SCHEMA_STEPS } from "@/lib/domain/limits";
import { parseInput } from "@/lib/domain/requests";
import { isJsonObject, nestsDeeperThan, type Json, type JsonObject } from "@/lib/util/json";
import { errorMessage, Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { rewordUniqueItemsError, uniqueItemsCheck, trackArrayReads } from "./unique-items";

export const SUMMARY_SCHEMA: JsonObject = {
  type: "object",
  properties: { summary: { type: "string", description: "Your complete answer, in Markdown." } },
  required: ["summary"],
};

const MAX_REPORTED_ERRORS = 10;
/** Reading this much of a text, or of what a schema lists, counts as one more step. */
const CHARS_PER_STEP = 100;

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
    return checkFor(schema ?? SUMMARY_SCHEMA)(args);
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
  let steps = 0;
  let asksForUniqueItems = false;
  function countSteps<Value>(count: number, value: Value): Value {
    if ((steps += count) <= MAX_SCHEMA_STEPS) return value;
    throw new Error(`checking takes more than ${pluralize(MAX_SCHEMA_STEPS, "step")}`);
  }
  for (const part of new Set(Object.values(lookup))) {
    if (typeof part === "boolean") continue;
    parseInput(keywords, part);
    if (part.$ref !== undefined && lookup[part.__absolute_ref__ ?? part.$ref] === undefined) {
      throw new Error(`$ref ${JSON.stringify(part.$ref)} points to nothing in it`);
    }
    // The validator's own expression for this backtracks on any long host name without a dot.
    if (part.format === "url") part.format = "uri";
    // References multiply: 2 kB of schema can ask for 2^40 steps. Each step reads `$ref` once.
    const { $ref } = part;
    const listed = [part.enum, part.const, part.required, Object.keys(part.properties ?? {})];
    const cost = 1 + Math.floor(JSON.stringify(listed).length / CHARS_PER_STEP);
    Object.defineProperty(part, "$ref", { get: () => countSteps(cost, $ref) });
    if (part.uniqueItems) {
      asksForUniqueItems = true;
      part.allOf = [...(part.allOf ?? []), ...uniqueItemsCheck()];
      delete part.uniqueItems;
    }
    if ((part.pattern ?? part.format ?? part.minLength ?? part.maxLength) === undefined) continue;
    // A backtracking match can hold the whole server for hours. RE2 takes linear time, and the
    // validator can only be handed it as a custom format.
    const expression = RE2JS.compile(RE2JS.translateRegExp(part.pattern ?? ""));
    const name = `/${part.pattern ?? ""}/`;
    patterns[name] = (text) =>
      expression.matcher(countSteps(Math.floor(text.length / CHARS_PER_STEP), text)).find();
    part.allOf = [...(part.allOf ?? []), { format: name }];
    delete part.pattern;
  }
  const validator = new Validator(schema, { shortCircuit: false });

  return (value) => {
    steps = 0;
    Object.assign(format, patterns);
    try {
      const { errors } = validator.validate(asksForUniqueItems ? trackArrayReads(value) : value);
      return errors
        .filter(({ keywordLocation }, at) => {
          // The validator also reports each enclosing keyword, just before its causes.
          return !errors[at + 1]?.keywordLocation.startsWith(`${keywordLocation}/`);
        })
        .slice(0, MAX_REPORTED_ERRORS)
        .map(
          ({ instanceLocation, error }) =>
            `At ${instanceLocation}: ${rewordUniqueItemsError(error)}`,
        );
    } finally {
      for (const name in patterns) delete format[name];
    }
  };
}
