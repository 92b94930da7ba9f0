import { defineConfig } from "@playwright/test";
import { chromiumOnPath } from "./bin/checkout/tools.js";

export default defineConfig({
  testDir: "e2e",
  testMatch: "**/*.spec.ts",
  globalSetup: "./e2e/support/build.ts",
  forbidOnly: Boolean(process.env.CI),
  // Each worker runs a server and a browser of its own.
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: {
    launchOptions: { executablePath: chromiumOnPath() },
    screenshot: "only-on-failure",
  },
});
