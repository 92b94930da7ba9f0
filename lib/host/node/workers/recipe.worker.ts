import { Environment, initSync } from "minijinja-js/dist/web/minijinja_js.js";
import { isProblem } from "@/lib/domain/problem";
import { readRecipe } from "@/lib/recipes/read";
import { isTrap, renderTexts } from "@/lib/recipes/templates";
import { minijinjaModule } from "../minijinja";
import type { RecipeAnswer, RecipeJob } from "../recipe-reader";
import { serveJobs } from "./serve-jobs";

initSync({ module: minijinjaModule() });
const jinja = new Environment();

serveJobs(async (job: RecipeJob): Promise<RecipeAnswer> => {
  try {
    if ("source" in job) return { value: readRecipe(job.source, jinja) };
    return { value: renderTexts(job.definition, job.values, jinja) };
  } catch (error) {
    if (isProblem(error)) return { refusal: error.message };
    // This ends only the thread.
    if (isTrap(error)) process.exit();
    throw error;
  }
});
