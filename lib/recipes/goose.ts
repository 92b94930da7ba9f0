import { z } from "zod";
import {
  PARAMETER_TYPES,
  MAX_LINKED_RECIPES,
  MAX_OPTIONS,
  MAX_PARAMETERS,
  type RecipeParameter,
} from "@/lib/domain/recipes";
import { parseInput } from "@/lib/domain/requests";
import { isJsonObject, type JsonObject } from "@/lib/util/json";
import type { RecipeDefinition, ToolNeed } from "./definition";
import {
  count,
  fieldProblem,
  fields,
  nonEmptyText,
  normalizeKeyword,
  list,
  oneOf,
  text,
  valueText,
} from "./fields";
import { DELEGATING_TOOLS, READING_TOOLS, WEB_TOOLS, WORKSPACE_TOOLS } from "./tools";
import { validateValue } from "./values";

const MAX_ENTRIES = 50;
const MAX_RETRIES = 20;
const MAX_CHECK_SECONDS = 600;

const parameter = fields({
  key: nonEmptyText.refine(
    (key) => /^(?!__proto__$)[\p{L}_][\p{L}\p{N}_-]*$/u.test(key),
    "must be one word",
  ),
  description: text,
  input_type: oneOf(PARAMETER_TYPES),
  requirement: oneOf(["required", "optional", "user_prompt"]),
  default: valueText.optional(),
  options: list(text, MAX_OPTIONS).optional(),
});

const extension = z.preprocess(
  // Old recipes list built-in extensions by name alone.
  (value) => (typeof value === "string" ? { type: "builtin", name: value } : value),
  fields({
    type: oneOf([
      "builtin",
      "platform",
      "stdio",
      "streamable_http",
      "sse",
      "frontend",
      "inline_python",
    ]),
    name: nonEmptyText,
    available_tools: list(text, MAX_OPTIONS).default([]),
  }),
);

const subRecipe = fields({
  name: nonEmptyText,
  path: nonEmptyText,
  description: text.optional(),
  values: z.record(z.string(), valueText, "must be a map of values").default({}),
  sequential_when_repeated: z.boolean("must be true or false").default(false),
});

const recipe = fields({
  title: nonEmptyText,
  description: nonEmptyText,
  instructions: text.default(""),
  prompt: text.default(""),
  activities: list(text, MAX_ENTRIES).default([]),
  parameters: list(parameter, MAX_PARAMETERS).default([]),
  extensions: list(extension, MAX_ENTRIES).optional(),
  sub_recipes: list(subRecipe, MAX_LINKED_RECIPES).default([]),
  settings: fields({
    goose_provider: nonEmptyText.optional(),
    goose_model: nonEmptyText.optional(),
    temperature: z.coerce.number("must be a number").min(0).max(2).optional(),
    max_turns: count.optional(),
  }).default({}),
  response: fields({
    json_schema: z.custom<JsonObject>(isJsonObject, "must be a JSON Schema object").optional(),
  }).default({}),
  retry: fields({
    max_retries: count.max(MAX_RETRIES, `must be at most ${MAX_RETRIES}`),
    checks: list(fields({ type: oneOf(["shell"]), command: nonEmptyText }), MAX_ENTRIES),
    on_failure: nonEmptyText.optional(),
    timeout_seconds: count.default(300),
    on_failure_timeout_seconds: count.default(MAX_CHECK_SECONDS),
  }).optional(),
});

const BUILT_IN = new Map([
  ["developer", WORKSPACE_TOOLS],
  ["computercontroller", WEB_TOOLS],
  ["summon", DELEGATING_TOOLS],
]);

/** The developer extension's tools, under the names of all of goose's revisions. */
const DEVELOPER_TOOLS = new Map([
  ["text_editor", [...READING_TOOLS, "write_file", "edit_file"]],
  ["analyze", READING_TOOLS],
  ["tree", ["list_files"]],
  ["read", ["read_file"]],
  ["write", ["write_file"]],
  ["edit", ["edit_file"]],
]);

export function parseGooseRecipe(document: JsonObject): RecipeDefinition {
  const isDesktopExport = isJsonObject(document.recipe);
  const read = parseInput(recipe, isDesktopExport ? document.recipe : document);
  const { title, description, instructions, prompt, activities, settings, retry } = read;
  if (!instructions.trim() && !prompt.trim()) {
    throw fieldProblem("instructions", "a recipe needs instructions, a prompt or both");
  }
  refuseRepeats("parameters", "key", read.parameters);
  refuseRepeats("sub_recipes", "name", read.sub_recipes);
  const { goose_provider: provider, goose_model: model } = settings;
  return {
    title,
    description,
    instructions,
    prompt,
    activities,
    parameters: read.parameters.map(parameterFrom),
    subRecipes: read.sub_recipes.map(({ sequential_when_repeated: sequential, ...rest }) => ({
      ...rest,
      sequential,
    })),
    model: model ? { field: "settings.goose_model", provider, name: model } : undefined,
    temperature: settings.temperature,
    maxTurns: settings.max_turns,
    schema: read.response.json_schema,
    retry: retry && {
      maxRetries: retry.max_retries,
      checks: retry.checks.map(({ command }) => command),
      timeoutSeconds: Math.min(retry.timeout_seconds, MAX_CHECK_SECONDS),
      onFailure: retry.on_failure,
      onFailureTimeoutSeconds: Math.min(retry.on_failure_timeout_seconds, MAX_CHECK_SECONDS),
    },
    needs: read.extensions?.map(needFrom),
    withheldTools: [],
    isLiteral: false,
    warnings: warningsAbout(read),
  };
}

function refuseRepeats<Key extends string>(
  field: string,
  key: Key,
  entries: Record<Key, string>[],
): void {
  const names = entries.map((entry) => entry[key]);
  const at = names.findIndex((name, place) => names.indexOf(name) < place);
  if (at >= 0) throw fieldProblem(`${field}.${at}.${key}`, `"${names[at]}" is declared twice`);
}

function parameterFrom(read: z.output<typeof parameter>, at: number): RecipeParameter {
  const { key, description, input_type: type, requirement, options } = read;
  if (type === "select" && !options?.length) {
    throw fieldProblem(`parameters.${at}.options`, `"${key}" is a select, so it needs options`);
  }
  if (type === "file" && read.default !== undefined) {
    throw fieldProblem(
      `parameters.${at}.default`,
      `"${key}" is a file, so it cannot have a default`,
    );
  }
  const required = requirement !== "optional" && read.default === undefined;
  const declared = { key, description, type, required, default: read.default, options };
  const fault = read.default && validateValue(declared, read.default);
  if (fault) throw fieldProblem(`parameters.${at}.default`, `"${key}" ${fault}`);
  return declared;
}

function needFrom(read: z.output<typeof extension>, at: number): ToolNeed {
  const { type, name, available_tools: chosen } = read;
  const need = { field: `extensions.${at}`, name };
  const own = ["builtin", "platform"].includes(type) && BUILT_IN.get(normalizeKeyword(name));
  if (!own) {
    const prefix = `mcp__${name.replace(/[^\w-]/g, "_")}__`;
    return { ...need, tools: (chosen.length > 0 ? chosen : ["*"]).map((tool) => prefix + tool) };
  }
  if (own !== WORKSPACE_TOOLS || chosen.length === 0) return { ...need, tools: own };
  const named = chosen.flatMap((tool) => DEVELOPER_TOOLS.get(tool) ?? tool);
  return { ...need, tools: own.filter((tool) => named.includes(tool)) };
}

function warningsAbout({ parameters, settings, retry }: z.output<typeof recipe>): string[] {
  const warnings = parameters.flatMap((one, at) =>
    one.requirement === "optional" && one.default === undefined && one.input_type !== "file"
      ? `parameters.${at}.default: "${one.key}" is optional and has no default, so it is empty unless it is given.`
      : [],
  );
  if (settings.goose_provider && !settings.goose_model) {
    warnings.push("settings.goose_provider: no goose_model goes with it, so the usual model runs.");
  }
  if (
    retry &&
    Math.max(retry.timeout_seconds, retry.on_failure_timeout_seconds) > MAX_CHECK_SECONDS
  ) {
    warnings.push(`retry: a command is ended after ${MAX_CHECK_SECONDS} s, whatever its timeout.`);
  }
  return warnings;
}
