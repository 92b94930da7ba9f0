import { readFileSync } from "node:fs";
import { Environment, initSync } from "minijinja-js/dist/web/minijinja_js.js";
import { isProblem } from "@/lib/domain/problem";
import { readRecipe } from "@/lib/recipes/read";
import { renderTexts } from "@/lib/recipes/templates";
import type { RecipeAnswer, RecipeJob } from "../recipe-reader";
import { withMemoryCeiling } from "./memory-ceiling";
import { serveJobs } from "./serve-jobs";

const TEMPLATE_MEGABYTES = 32;

const file = new URL(import.meta.resolve("minijinja-js/dist/web/minijinja_js_bg.wasm"));
initSync({ module: withMemoryCeiling(readFileSync(file), TEMPLATE_MEGABYTES) });
const jinja = new Environment();

serveJobs(async (job: RecipeJob): Promise<RecipeAnswer> => {
  try {
    if ("source" in job) return { value: readRecipe(job.source, jinja) };
    return { value: renderTexts(job.definition, job.values, jinja) };
  } catch (error) {
    if (isProblem(error)) return { refusal: error.message };
    // MiniJinja has run out of memory or stack, and cannot be used again. This ends only the thread.
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) process.exit();
    throw error;
  }
});
