// Builds Skein for Node. Each step does nothing if its result is up to date.
import * as fs from "node:fs";
import { join } from "node:path";
import { buildIfStale } from "./build-if-stale.js";
import { installDependencies } from "./dependencies.js";
import { ROOT, run } from "./run.js";

const COMMAND_SOURCES = ["lib", "cli", "scripts", "package-lock.json", "tsconfig.json"];
export const APP_SOURCES = [
  ...COMMAND_SOURCES,
  "app",
  "components",
  "public",
  "next.config.js",
  "postcss.config.js",
];
const WORKERS = "lib/platform/node/workers";

/** @returns {Promise<void>} */
export async function buildAll() {
  await installDependencies();
  await bundleCommand();
  await buildApp();
}

/**
 * The command and the engine become one file, which loads far sooner than its many modules would.
 * A thread starts from a file of plain JavaScript, so each `*.worker.ts` is a bundle of its own.
 *
 * @returns {Promise<void>}
 */
export function bundleCommand() {
  return buildIfStale("dist/fingerprint", COMMAND_SOURCES, async () => {
    await bundle("cli/main.ts", "skein.js");
    for (const name of fs.readdirSync(join(ROOT, WORKERS))) {
      if (name.endsWith(".worker.ts")) await bundle(join(WORKERS, name), name.replace(/ts$/, "js"));
    }
  });
}

/**
 * @param {string} entry
 * @param {string} name Of the file in `dist`.
 * @returns {Promise<void>}
 */
export async function bundle(entry, name) {
  const esbuild = await import("esbuild");
  const file = join(ROOT, "dist", name);
  // Another command may be reading the bundle, or making it too.
  const outfile = `${file}.${process.pid}`;
  await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: "node",
    target: "node20",
    format: "esm",
    external: [
      "next",
      "@libsql/client",
      "libsql",
      "@ai-sdk/*",
      "@modelcontextprotocol/*",
      "@jitl/*",
      "just-bash",
      "sharp",
      "@duckdb/node-api",
      "unpdf",
      "heic-decode",
      "hucre",
      "@zip.js/zip.js",
      "isomorphic-git",
    ],
    // Bundled CommonJS packages still require Node's own modules.
    banner: {
      js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);',
    },
  });
  await esbuild.stop();
  fs.renameSync(outfile, file);
}

/** @returns {Promise<void>} */
export function buildApp() {
  return buildIfStale(".next/fingerprint", APP_SOURCES, () => {
    console.error("Building the app…");
    return run(process.execPath, ["node_modules/next/dist/bin/next", "build"], {
      NODE_ENV: "production",
      NEXT_TELEMETRY_DISABLED: "1",
    });
  });
}
