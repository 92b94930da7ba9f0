import * as fs from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "../scripts/run.js";

/** OpenNext builds a copy of the app, so that a server running from `.next` is not disturbed. */
const COPY = join(ROOT, ".edge");
export const PAGES_OUTPUT = join(COPY, ".open-next");

const COPIED = [
  "app",
  "components",
  "lib",
  "public",
  "package.json",
  "tsconfig.json",
  "postcss.config.js",
];
const OPEN_NEXT = join(ROOT, "edge/node_modules/@opennextjs/cloudflare/dist");

const NEXT_CONFIG = 'export { default } from "../next.config.js";';
const OPEN_NEXT_CONFIG = `import { defineCloudflareConfig } from ${JSON.stringify(`${OPEN_NEXT}/api/config.js`)};
export default { ...defineCloudflareConfig(), buildCommand: "node ../node_modules/next/dist/bin/next build" };`;

/**
 * Builds the pages alone: the worker calls the API's routes itself.
 *
 * @returns {Promise<void>}
 */
export async function buildPages() {
  for (const name of COPIED) {
    fs.rmSync(join(COPY, name), { recursive: true, force: true });
    const filter = (/** @type {string} */ path) => path !== join(ROOT, "app/api");
    fs.cpSync(join(ROOT, name), join(COPY, name), { recursive: true, filter });
  }
  fs.writeFileSync(join(COPY, "next.config.js"), NEXT_CONFIG);
  // Or Turbopack would take the one above, which starts the engine under `next dev`.
  fs.writeFileSync(join(COPY, "instrumentation.js"), "export function register() {}");
  fs.writeFileSync(join(COPY, "open-next.config.ts"), OPEN_NEXT_CONFIG);
  const build = [
    `${OPEN_NEXT}/cli/index.js`,
    "build",
    "--config",
    join(ROOT, "edge/wrangler.json"),
  ];
  const env = {
    NODE_ENV: "production",
    NEXT_TELEMETRY_DISABLED: "1",
    WRANGLER_SEND_METRICS: "false",
  };
  await run(process.execPath, build, env, COPY);
  // OpenNext copies `.env` into the worker, keys and all.
  fs.writeFileSync(join(PAGES_OUTPUT, "cloudflare/next-env.mjs"), "export const production = {};");
}
