import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["{lib,test}/**/*.test.ts"],
    testTimeout: 60_000,
    maxWorkers: "150%",
    globalSetup: "test/temporary-files.ts",
    // A worker loads the engine once for all its files, so whatever a test replaces is put back.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
  },
});
