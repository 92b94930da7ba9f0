import { open } from "node:fs/promises";
import { resolve, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { messageOf, Problem } from "@/lib/domain/problem";
import { MAX_RECIPE_BYTES, recipeText } from "@/lib/domain/recipes";
import type { RecipeFile, Values } from "@/lib/domain/recipes";
import type { Definition } from "@/lib/recipes/definition";
import { pathFrom, refuseTooMany } from "@/lib/recipes/linking";
import { threadedReader } from "../node/recipe-reader";
import { misuse } from "./help";

export interface RecipeRun {
  recipeFiles: RecipeFile[];
  parameters: Values;
  definition: Definition;
}

/** Reads the recipe, its sub-recipes and its file parameters from the disk of whoever runs it. */
export async function recipeRunFrom(
  path: string,
  params: string[],
  root: string,
): Promise<RecipeRun> {
  const reader = threadedReader(root);
  const names = new Set([resolve(path)]);
  const recipeFiles: RecipeFile[] = [];
  const definitions: Definition[] = [];
  for (const name of names) {
    refuseTooMany(names.size);
    const source = await textAt(name, recipeFiles.length > 0 ? "sub_recipes" : "--recipe");
    const definition = await reader.read(source).catch(blame(name));
    recipeFiles.push({ name, source });
    definitions.push(definition);
    for (const sub of definition.subRecipes)
      names.add(resolve(sep, pathFrom(name, sub.path).join(sep)));
  }
  const definition = definitions[0]!;
  const values = await Promise.all(params.map((param) => valueIn(param, definition)));
  return { recipeFiles, definition, parameters: Object.fromEntries(values) };
}

async function valueIn(param: string, { parameters }: Definition): Promise<[string, string]> {
  const [, key, value = ""] = /^([^=]+)=([^]*)$/.exec(param) ?? [];
  if (key === undefined) throw misuse(`--param takes key=value, not "${param}".`);
  const isFile = parameters.some((one) => one.key === key && one.type === "file");
  return [key, isFile ? await textAt(value, `parameters.${key}`) : value];
}

async function textAt(path: string, field: string): Promise<string> {
  const file = await open(path).catch(blame(field));
  // One byte too many is enough to refuse it.
  const bytes = buffer(file.createReadStream({ end: MAX_RECIPE_BYTES }));
  return bytes.then(recipeText).catch(blame(`${field}: ${path}`));
}

function blame(what: string): (error: unknown) => never {
  return (error) => {
    throw new Problem(400, `${what}: ${messageOf(error)}`);
  };
}
