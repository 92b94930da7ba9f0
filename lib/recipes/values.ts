import { z } from "zod";
import {
  MAX_RENDERED_CHARS,
  type RecipeParameter,
  type ParameterValues,
} from "@/lib/domain/recipes";
import { isJsonObject, parseJson, type Json } from "@/lib/util/json";
import { pluralize } from "@/lib/util/text";
import { fieldProblem } from "./fields";

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const DATE = z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })]);

export function validateValue(
  { type, options = [] }: RecipeParameter,
  value: string,
): string | undefined {
  const unless = (isRight: boolean, what: string): string | undefined =>
    isRight ? undefined : `must be ${what}`;
  switch (type) {
    case "number":
      return unless(NUMBER.test(value), "a number, such as 12 or 0.5");
    case "boolean":
      return unless(/^(true|false)$/i.test(value), "true or false");
    case "date":
      return unless(DATE.safeParse(value).success, "a date, such as 2030-12-31");
    case "select":
      return unless(options.includes(value), `one of ${options.join(", ")}`);
    case "object":
      return unless(isJsonObject(parseJson(value)), "a JSON object");
    case "array":
      return unless(Array.isArray(parseJson(value)), "a JSON list");
    default:
      return undefined;
  }
}

/** A value for every parameter: the recipe's preset, else the one given, else the default. */
export function resolveValues(
  parameters: RecipeParameter[],
  given: Record<string, Json>,
  presets: ParameterValues = {},
): ParameterValues {
  const keys = parameters.map(({ key }) => key);
  const unknownKey = Object.keys(given).find(
    (key) => !keys.includes(key) && !Object.hasOwn(presets, key),
  );
  if (unknownKey !== undefined) {
    const known = keys.length > 0 ? `Its parameters are: ${keys.join(", ")}.` : "It takes none.";
    throw fieldProblem(`parameters.${unknownKey}`, `the recipe has no such parameter. ${known}`);
  }
  const chosen = new Map(Object.entries({ ...given, ...presets }));
  const entries = parameters.map(
    (one) => [one.key, resolveValue(one, chosen.get(one.key))] as const,
  );
  if (entries.reduce((chars, [, value]) => chars + value.length, 0) > MAX_RENDERED_CHARS) {
    throw fieldProblem(
      "parameters",
      `must be at most ${pluralize(MAX_RENDERED_CHARS, "character")} in all`,
    );
  }
  return Object.fromEntries(entries);
}

function resolveValue(parameter: RecipeParameter, given: Json | undefined): string {
  const { key, type, required, description } = parameter;
  const written = typeof given === "string" ? given : JSON.stringify(given ?? undefined);
  const isFreeText = type === "string" || type === "file";
  // Only free text can be meant to be empty.
  const value = isFreeText ? written : written?.trim() || undefined;
  if (required && !value) throw fieldProblem(`parameters.${key}`, `is required (${description})`);
  if (value === undefined) return parameter.default ?? "";
  const fault = validateValue(parameter, value);
  if (fault) throw fieldProblem(`parameters.${key}`, fault);
  return value;
}

/** What a template sees. Unlike in goose, false is false in an `if`. */
export function toTemplateValue({ type }: RecipeParameter, value: string): Json {
  if (type === "boolean") return value.toLowerCase() === "true";
  if (type === "object" || type === "array")
    return parseJson(value) ?? (type === "array" ? [] : {});
  return type === "number" && value !== "" ? Number(value) : value;
}
