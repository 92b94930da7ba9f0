import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** The simulation takes longest, and would leave the other cores idle if it began last. */
class SimulationFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number =>
      moduleId.includes("/simulation/") ? 0 : 1;
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["{lib,test}/**/*.test.ts"],
    testTimeout: 60_000,
    maxWorkers: "150%",
    sequence: { sequencer: SimulationFirst },
    // A larger young generation spares most collections.
    execArgv: ["--min-semi-space-size=64", "--max-semi-space-size=64"],
    globalSetup: "test/temporary-files.ts",
    // A worker loads the engine once for all its files, so whatever a test replaces is put back.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
  },
});
