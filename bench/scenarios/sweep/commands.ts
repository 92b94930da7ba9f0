import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { skein, startProcess, tempFolder, type Env } from "@/e2e/support/process";
import { times } from "../../support/scenario";
import { asOrder, fetchAll, sentence, type Feature, type Setting } from "./setting";

/** Recipes, and the command line: through the running server, or on data of its own. */
export function commandFeatures(setting: Setting): Feature[] {
  const { n, server, env } = setting;
  const folder = tempFolder();
  const backup = join(folder, "backup");
  const recipeFile = join(folder, "recipe.json");
  const instructions = times(n, sentence).join("\n");
  const recipe = JSON.stringify({ title: `R${n}`, description: "R", instructions, prompt: "Go." });
  writeFileSync(recipeFile, recipe);
  const task = asOrder(times(n / 10, () => ["delegate", { task: "Work." }]));

  const command =
    (args: string[], data = server.http.dataDir) =>
    async () => {
      const settings: Env = { ...env, SKEIN_DATA: data };
      const { code, stderr } = await startProcess(skein(...args), { env: settings }).ended;
      if (code !== 0) throw new Error(`skein ${args[0]}: ${stderr}`);
    };
  const post = (path: string, body: string | object) => () => fetchAll(setting, path, { body });

  return [
    ["Import a recipe of n lines", post(`/api/recipes?name=r${n}.json`, recipe)],
    ["Start a chat from it", post("/api/sessions", { recipe: `R${n}` })],
    ["`skein run --recipe`", command(["run", "--recipe", recipeFile])],
    ["`skein run`, n/10 children", command(["run", task])],
    ["The same with no server", command(["run", task], join(folder, "own"))],
    ["`skein backup`", command(["backup", backup])],
    ["`skein restore`", command(["restore", backup], join(folder, "restored"))],
  ];
}
