import { defineConfig } from "@playwright/test";
import { IS_EDGE } from "./e2e/support/process";
import { chromiumOnPath } from "./scripts/test-programs.js";

/** What is of the `skein` command, or starts programs. Single tests are tagged `@process`. */
const NODE_ONLY = ["api/run*", "api/tools", "operating/*", "external"];
/** All that `npm run test:edge` has time for in CI. `EDGE_SPECS=all` runs the rest too. */
const EDGE_CORE = [
  "edge/*",
  "access/*",
  "api/{accounts,bad-requests,files,models,people,serve,sessions}",
  "attachments",
  "crash",
  "delivering",
  "recipes",
  "review",
  "rows*",
  "search",
  "sharing",
  "shown-files",
  "trials",
  "usage",
  "workflows",
];

const specs = (names: string[]): string[] => names.map((name) => `**/e2e/${name}.spec.ts`);
const { EDGE_SPECS } = process.env;
const selection = IS_EDGE
  ? {
      testMatch: specs(EDGE_SPECS ? ["**/*"] : EDGE_CORE),
      testIgnore: specs(NODE_ONLY),
      ...(EDGE_SPECS === "slow" ? { grep: /@slow/ } : { grepInvert: /@process|@slow/ }),
    }
  : { testMatch: specs(["**/*"]), testIgnore: specs(["edge/*"]) };

export default defineConfig({
  testDir: "e2e",
  ...selection,
  globalSetup: "./e2e/support/build.ts",
  forbidOnly: Boolean(process.env.CI),
  // Each worker runs a server and a browser of its own, and spends much of its time waiting.
  workers: 3,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: {
    launchOptions: {
      executablePath: chromiumOnPath(),
      // A page lives for seconds, which is too short for optimising its script to pay.
      args: ["--js-flags=--max-lazy --no-maglev --no-turbofan --single-threaded-gc"],
    },
    // Without a graphics card, drawing spinners takes a sixth of the CPU. Specs of movement keep it.
    contextOptions: { reducedMotion: "reduce" },
    screenshot: "only-on-failure",
  },
});
