import { Environment, initSync } from "minijinja-js/dist/web/minijinja_js.js";
import { readRecipe } from "@/lib/recipes/read";
import { isWasmTrap, renderTexts } from "@/lib/recipes/templates";
import { isProblem } from "@/lib/util/problem";
import { minijinjaModule } from "../minijinja";
import type { RecipeJobResult, RecipeJob } from "../recipe-reader";
import { serveJobs } from "./serve-jobs";

initSync({ module: minijinjaModule() });
const jinja = new Environment();

serveJobs(async (job: RecipeJob): Promise<RecipeJobResult> => {
  try {
    if ("source" in job) return { value: readRecipe(job.source, jinja) };
    return { value: renderTexts(job.definition, job.values, jinja) };
  } catch (error) {
    if (isProblem(error)) return { refusal: error.message };
    // This ends only the thread.
    if (isWasmTrap(error)) process.exit();
    throw error;
  }
});
