import type { Json, JsonObject } from "@/lib/util/json";
import { Problem } from "@/lib/util/problem";
import type { Versioned } from "./resource";

export const MAX_RECIPE_BYTES = 200_000;
export const MAX_RECIPES = 300;
export const MAX_PARAMETERS = 32;
export const MAX_OPTIONS = 200;
/** A recipe and all the sub-recipes beneath it. */
export const MAX_LINKED_RECIPES = 50;
/** For all the values of one run, and again for all that they render. */
export const MAX_RENDERED_CHARS = 250_000;

export const PARAMETER_TYPES = [
  "string",
  "number",
  "boolean",
  "date",
  "file",
  "select",
  "object",
  "array",
] as const;

export interface RecipeParameter {
  key: string;
  description: string;
  type: (typeof PARAMETER_TYPES)[number];
  /** A run is refused without a value for it. */
  required: boolean;
  default?: string;
  options?: string[];
}

/** Each parameter's value, as text. */
export type ParameterValues = Record<string, string>;

/** A recipe as the API serves it. */
export interface Recipe extends Versioned {
  id: string;
  /** What follows `@`, and what `delegate` takes. */
  name: string;
  fileName: string;
  title: string;
  description: string;
  parameters: RecipeParameter[];
  /** It starts at once, where any other waits for a message. */
  hasPrompt: boolean;
  /** Whatever will not work as the file says, each with its field and its consequence. */
  warnings: string[];
  /** The paths of sub-recipes that have yet to be imported. It cannot run without them. */
  missing: string[];
  canChange: boolean;
}

export type RecipeCheck = Pick<Recipe, "title" | "parameters" | "warnings" | "missing">;

/** The version of a recipe that a session runs, and the values that it was given. */
export interface UsedRecipe {
  title: string;
  fileName: string;
  source: string;
  values: ParameterValues;
  activities: string[];
}

/** Shell commands that must succeed before an agent's work counts as done. */
export interface RecipeRetry {
  maxRetries: number;
  checks: string[];
  timeoutSeconds: number;
  onFailure?: string;
  onFailureTimeoutSeconds: number;
}

/** By a recipe's version, the version of each of its sub-recipes in order. */
export type SubRecipeVersions = Record<string, string[]>;

/** What recipes add to a session. It is written once, so no later edit reaches it. */
export interface RecipeSetup {
  /** Follows the system prompt. */
  instructions: string;
  temperature?: number;
  subRecipes?: { name: string; version: string; values: ParameterValues; sequential: boolean }[];
  links?: SubRecipeVersions;
  /** The only tools that its sub-recipes can have. Without it, they get what they ask for. */
  toolLimit?: string[];
  /** The rest belongs to the session that runs the recipe, and a fork has none of it. */
  recipe?: { title: string; version: string; values: ParameterValues; activities: string[] };
  maxSteps?: number;
  /** Of a chat's result. A child's is on its activation. */
  schema?: JsonObject;
  retry?: RecipeRetry;
  /** Names a sequence: siblings with the same value run one at a time. */
  lane?: string;
}

export interface RecipeFile {
  name: string;
  source: string;
}

/** Asks for a recipe by its id or name. */
export interface RecipeChoice {
  recipe?: string;
  parameters?: Record<string, Json>;
}

export function checkRecipeSize(bytes: number): void {
  if (bytes <= MAX_RECIPE_BYTES) return;
  throw new Problem(413, `The file is over the limit of ${MAX_RECIPE_BYTES / 1000} kB.`);
}

export function decodeRecipeText(bytes: Uint8Array): string {
  checkRecipeSize(bytes.length);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Problem(400, "The file is not UTF-8 text. Save it with the encoding UTF-8.");
  }
}

/** The warning that a check gives for each path in its `missing`. */
export function missingRecipeWarning(path: string): string {
  return `sub_recipes: ${path} is missing, so this cannot run until it is imported.`;
}
