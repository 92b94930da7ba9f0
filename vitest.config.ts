import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: { include: ["{lib,test}/**/*.test.ts"], testTimeout: 60_000, maxWorkers: "150%" },
});
