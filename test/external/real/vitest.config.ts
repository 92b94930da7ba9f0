import { defineConfig } from "vitest/config";
import base from "../../../vitest.config.js";

export default defineConfig({
  ...base,
  test: { include: ["test/external/real/*.real.ts"], testTimeout: 120_000 },
});
