import type { CheckChart } from "@/lib/charts/spec";
import { RECIPE_OUT_OF_MEMORY, type RecipeReader } from "@/lib/recipes/definition";
import { renderTexts, type Jinja } from "@/lib/recipes/templates";
import type { ReadPage } from "@/lib/tools/web/fetch-tool";
// What Node runs in threads runs here on the Durable Object's only thread, bounded by counters and
// by workerd's limits. Each library is loaded on first use.
import { Problem } from "@/lib/util/problem";
import { isWasmTrap } from "@/lib/util/wasm";
import type { WorkflowSandbox } from "@/lib/workflows/sandbox";
import type { ShellLimits } from "../common/shell/interpret";
import { simulatedShell } from "../common/shell/simulated";

/** An isolate has 128 MB in all, and only these counts end a loop that never waits. */
const SHELL_LIMITS: ShellLimits = {
  bufferBytes: 32_000_000,
  tmpBytes: 16_000_000,
  commands: 200_000,
  steps: 10_000_000,
};

export const shell = simulatedShell(
  "grep, rg, sed, awk, find, sort, diff, jq",
  async (job, files, signal) => {
    const { interpretShell } = await import("../common/shell/interpret");
    const result = await interpretShell(job, files, SHELL_LIMITS, signal);
    signal.throwIfAborted();
    return result;
  },
);

export const readPage: ReadPage = async (page) =>
  (await import("@/lib/tools/web/readable")).extractPageText(page);

/** Nothing here could end a chart that runs on, so it is only compiled. */
export const checkChart: CheckChart = async (input) => {
  const { compileChart, readChart } = await import("@/lib/charts/compile");
  compileChart((await readChart(input)).spec);
};

export const sandbox: WorkflowSandbox = (program, signal) => {
  const opening = Promise.all([import("../common/quickjs"), import("built:quickjs.wasm")]).then(
    ([{ createInterpreter }, wasm]) => createInterpreter(program, wasm.default),
  );
  return {
    async advance(endings) {
      const interpreter = await opening;
      signal.throwIfAborted();
      return interpreter.advance(endings);
    },
    // Its whole instance goes with it.
    close: async () => {},
  };
};

export const recipeReader: RecipeReader = {
  async read(source) {
    const { readRecipe } = await import("@/lib/recipes/read");
    return withJinja((jinja) => readRecipe(source, jinja));
  },
  render: (definition, values) => withJinja((jinja) => renderTexts(definition, values, jinja)),
};

/** In an instance of its own, so that neither a template nor a trap reaches another team. */
async function withJinja<Result>(work: (jinja: Jinja) => Result): Promise<Result> {
  const [bindings, wasm] = await Promise.all([
    import("built:minijinja"),
    import("built:minijinja.wasm"),
  ]);
  const { initSync, Environment } = bindings.default();
  initSync({ module: wasm.default });
  try {
    return work(new Environment());
  } catch (error) {
    throw isWasmTrap(error) ? new Problem(400, RECIPE_OUT_OF_MEMORY) : error;
  }
}
