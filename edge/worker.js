import * as fs from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { ROOT } from "../scripts/run.js";
import { builtModules, wasmModules } from "./modules.js";
import { PAGES_OUTPUT } from "./pages.js";

/**
 * Bundles lib/platform/edge/worker.ts. What it imports on first use goes into files of its own.
 *
 * @param {string} outdir
 * @returns {Promise<void>}
 */
export async function bundleWorker(outdir) {
  await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: ["lib/platform/edge/worker.ts"],
    outdir,
    bundle: true,
    splitting: true,
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: "none",
    format: "esm",
    platform: "node",
    target: "es2024",
    conditions: ["workerd", "worker"],
    mainFields: ["module", "main"],
    external: ["cloudflare:*"],
    alias: {
      "built:pages": join(PAGES_OUTPUT, "worker.js"),
      // The other build starts threads, and reads files of its own.
      "just-bash": "just-bash/browser",
      // The other builds wait for a native canvas as they load, and read files.
      "vega-canvas": "./node_modules/vega-canvas/build/vega-canvas.browser.js",
      "vega-loader": "./node_modules/vega-loader/build/vega-loader.browser.js",
    },
    define: { "process.env.NODE_ENV": '"production"' },
    // Bundled CommonJS packages still require Node's own modules.
    banner: {
      js: 'import Module$ from "node:module"; const require = Module$.createRequire("/");',
    },
    plugins: [builtModules],
    logLevel: "error",
    logOverride: { "import-is-undefined": "error" },
  });
  await esbuild.stop();
  for (const [name, bytes] of Object.entries(wasmModules())) {
    fs.writeFileSync(join(outdir, name), bytes);
  }
}
