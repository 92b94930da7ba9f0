import { stringify } from "yaml";
import { ROOT, tempFolder } from "@/e2e/support/process";
import { OPERATOR, type Principal } from "@/lib/domain/principal";
import type { NewChat } from "@/lib/domain/requests";
import { threadedRecipeReader } from "@/lib/platform/node/recipe-reader";
import { parseSettings } from "@/lib/platform/node/settings";
import { startSkein, type Scripts } from "../engine/harness";
import { sandbox } from "../workflows/support";
import { workspacesIn } from "../workspace/open";

export const reader = threadedRecipeReader(ROOT);

export const yamlOf = (fields: object) =>
  stringify({ title: "Helper", description: "Helps.", instructions: "Be of help.", ...fields });

export const parameter = (key: string, input_type = "string", more: object = {}) => ({
  key,
  input_type,
  requirement: "required",
  description: `The ${key}`,
  ...more,
});

/** The engine with the workspace's tools and the threads that read recipes. */
export async function startLibrary(
  scripts: Scripts = {},
  options: Parameters<typeof startSkein>[1] = {},
  env = {},
) {
  const settings = parseSettings({ SKEIN_DATA: tempFolder(), ...env });
  const skein = await startSkein(scripts, {
    ...options,
    deps: async (store) => ({
      tools: [...workspacesIn(settings, store).tools, ...(options.tools ?? [])],
      recipeReader: reader,
      sandbox,
      ...(await options.deps?.(store)),
    }),
  });
  const library = () => skein.engine().recipes;
  const add = (recipe: object | string, name = "helper.yaml", by: Principal = OPERATOR) =>
    library().add(by, { name, source: typeof recipe === "string" ? recipe : yamlOf(recipe) });
  const start = async (recipe: object, chat: NewChat = {}) =>
    skein.newChat({ recipe: (await add(recipe)).id, ...chat });
  return { ...skein, library, add, start };
}
