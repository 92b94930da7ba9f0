import { open } from "node:fs/promises";
import { resolve, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { MAX_RECIPE_BYTES, decodeRecipeText } from "@/lib/domain/recipes";
import type { RecipeFile, ParameterValues } from "@/lib/domain/recipes";
import { threadedRecipeReader } from "@/lib/platform/node/recipe-reader";
import type { RecipeDefinition } from "@/lib/recipes/definition";
import { resolveSubRecipePath, checkRecipeCount } from "@/lib/recipes/linking";
import { required } from "@/lib/util/assert";
import { errorMessage, Problem } from "@/lib/util/problem";
import { usageError } from "./help";

export interface RecipeRun {
  recipeFiles: RecipeFile[];
  parameters: ParameterValues;
  definition: RecipeDefinition;
}

/** Reads the recipe, its sub-recipes and its file parameters from the disk of whoever runs it. */
export async function loadRecipeRun(
  path: string,
  params: string[],
  root: string,
): Promise<RecipeRun> {
  const reader = threadedRecipeReader(root);
  const names = new Set([resolve(path)]);
  const recipeFiles: RecipeFile[] = [];
  const definitions: RecipeDefinition[] = [];
  for (const name of names) {
    checkRecipeCount(names.size);
    const source = await readRecipeText(name, recipeFiles.length > 0 ? "sub_recipes" : "--recipe");
    const definition = await reader.read(source).catch(rethrowAbout(name));
    recipeFiles.push({ name, source });
    definitions.push(definition);
    for (const sub of definition.subRecipes)
      names.add(resolve(sep, resolveSubRecipePath(name, sub.path).join(sep)));
  }
  const definition = required(definitions[0], "the recipe itself is read first");
  const values = await Promise.all(params.map((param) => parseParam(param, definition)));
  return { recipeFiles, definition, parameters: Object.fromEntries(values) };
}

async function parseParam(
  param: string,
  { parameters }: RecipeDefinition,
): Promise<[string, string]> {
  const [, key, value = ""] = /^([^=]+)=([^]*)$/.exec(param) ?? [];
  if (key === undefined) throw usageError(`--param takes key=value, not "${param}".`);
  const isFile = parameters.some((one) => one.key === key && one.type === "file");
  return [key, isFile ? await readRecipeText(value, `parameters.${key}`) : value];
}

async function readRecipeText(path: string, field: string): Promise<string> {
  const file = await open(path).catch(rethrowAbout(field));
  // One byte too many is enough to refuse it.
  const bytes = buffer(file.createReadStream({ end: MAX_RECIPE_BYTES }));
  return bytes.then(decodeRecipeText).catch(rethrowAbout(`${field}: ${path}`));
}

function rethrowAbout(what: string): (error: unknown) => never {
  return (error) => {
    throw new Problem(400, `${what}: ${errorMessage(error)}`);
  };
}
