import { Environment, initSync } from "minijinja-js/dist/web/minijinja_js.js";
import { readRecipe } from "@/lib/recipes/read";
import { renderTexts } from "@/lib/recipes/templates";
import { isWasmTrap } from "@/lib/util/wasm";
import { minijinjaModule } from "../capped-wasm";
import type { RecipeJob } from "../recipe-reader";
import { serveJobs } from "./serve-jobs";

initSync({ module: minijinjaModule() });
const jinja = new Environment();

serveJobs(async (job: RecipeJob) => {
  try {
    if ("source" in job) return readRecipe(job.source, jinja);
    return renderTexts(job.definition, job.values, jinja);
  } catch (error) {
    // This ends only the thread.
    if (isWasmTrap(error)) process.exit();
    throw error;
  }
});
