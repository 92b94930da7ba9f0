import { messageOf, Problem } from "@/lib/domain/problem";
import type { Values } from "@/lib/domain/recipes";
import { TOO_HUNGRY, type Definition, type RecipeReader } from "@/lib/recipes/definition";
import { Gate } from "@/lib/domain/gate";
import { WorkerPool } from "./workers/pool";

const HEAP_MEGABYTES = 128;
const MAX_SECONDS = 10;
const MAX_AT_ONCE = 2;

export type RecipeJob = { source: string } | { definition: Definition; values: Values };
export type RecipeAnswer = { value: unknown } | { refusal: string };

/** Parses and renders in threads, so that no file or template can hold the server. */
export function threadedReader(root: string): RecipeReader {
  const pool = new WorkerPool<RecipeJob, RecipeAnswer>(root, "recipe", HEAP_MEGABYTES);
  const gate = new Gate<RecipeJob>(MAX_AT_ONCE, 1);

  async function runInTime(job: RecipeJob): Promise<RecipeAnswer> {
    const deadline = AbortSignal.timeout(MAX_SECONDS * 1000);
    try {
      return await pool.run(job, {}, deadline);
    } catch (error) {
      if (deadline.aborted)
        return { refusal: `The recipe takes more than ${MAX_SECONDS} s to read or render.` };
      if (!/memory|ended before/.test(messageOf(error))) throw error;
      return { refusal: TOO_HUNGRY };
    }
  }

  async function run<Value>(job: RecipeJob): Promise<Value> {
    const answer = await gate.pass(job, new AbortController().signal, () => runInTime(job));
    if ("refusal" in answer) throw new Problem(400, answer.refusal);
    return answer.value as Value;
  }

  return {
    read: (source) => run({ source }),
    render: (definition, values) => run({ definition, values }),
  };
}
