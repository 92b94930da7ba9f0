import type { ParameterValues } from "@/lib/domain/recipes";
import {
  RECIPE_OUT_OF_MEMORY,
  type RecipeDefinition,
  type RecipeReader,
} from "@/lib/recipes/definition";
import { FairSemaphore } from "@/lib/util/fair-semaphore";
import { errorMessage, isProblem, Problem } from "@/lib/util/problem";
import { WorkerPool } from "./workers/pool";

const HEAP_MEGABYTES = 128;
const MAX_SECONDS = 10;
const MAX_AT_ONCE = 2;

export type RecipeJob =
  | { source: string }
  | { definition: RecipeDefinition; values: ParameterValues };

/** Parses and renders in threads, so that no file or template can hold the server. */
export function threadedRecipeReader(root: string): RecipeReader {
  const pool = new WorkerPool<RecipeJob, unknown>(root, "recipe", HEAP_MEGABYTES);
  const semaphore = new FairSemaphore<RecipeJob>(MAX_AT_ONCE, 1);

  async function runInTime(job: RecipeJob): Promise<unknown> {
    const deadline = AbortSignal.timeout(MAX_SECONDS * 1000);
    try {
      return await pool.run(job, {}, deadline);
    } catch (error) {
      if (isProblem(error)) throw error;
      if (deadline.aborted)
        throw new Problem(400, `The recipe takes more than ${MAX_SECONDS} s to read or render.`);
      if (!/memory|ended before/.test(errorMessage(error))) throw error;
      throw new Problem(400, RECIPE_OUT_OF_MEMORY);
    }
  }

  function run<Value>(job: RecipeJob): Promise<Value> {
    return semaphore.run(job, new AbortController().signal, () => runInTime(job)) as Promise<Value>;
  }

  return {
    read: (source) => run({ source }),
    render: (definition, values) => run({ definition, values }),
  };
}
