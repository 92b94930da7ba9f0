// The `built:` modules, which lib/platform/edge/built.d.ts describes.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { transformSync } from "esbuild";
import {
  anydocModule,
  liteparseModule,
  minijinjaModule,
} from "../lib/platform/node/capped-wasm.ts";
import { ROOT } from "../scripts/run.js";

/** An isolate has 128 MB in all. */
const DOCUMENT_MEGABYTES = 80;

/** @type {Record<string, () => string>} */
const SOURCES = {
  "built:routes"() {
    const entries = fs
      .readdirSync(join(ROOT, "app/api"), { recursive: true, encoding: "utf8" })
      .map((file) => `/api/${file}`)
      .filter((file) => file.endsWith("/route.ts"))
      .map(
        (file) =>
          `${JSON.stringify(dirname(file))}: () => import(${JSON.stringify(`./app${file}`)})`,
      );
    return `export default { ${entries.join(", ")} };`;
  },
  "built:migrations"() {
    const migrations = readMigrationFiles({ migrationsFolder: join(ROOT, "drizzle") });
    return `export default ${JSON.stringify(migrations)};`;
  },
  "built:anydoc": () => bindingsOf("@firecrawl/anydoc-wasm"),
  "built:liteparse": () => bindingsOf("@llamaindex/liteparse-wasm"),
  "built:minijinja": () => bindingsOf("minijinja-js/dist/web/minijinja_js.js"),
};

/** @type {import("esbuild").Plugin} */
export const builtModules = {
  name: "built",
  setup(build) {
    // The runtime compiles WebAssembly only as a module of the worker.
    build.onResolve({ filter: /^built:.*\.wasm$/ }, ({ path }) => ({
      path: path.replace("built:", "./"),
      external: true,
    }));
    build.onResolve({ filter: /^built:/ }, ({ path }) =>
      path in SOURCES ? { path, namespace: "built" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "built" }, ({ path }) => ({
      contents: SOURCES[path]?.(),
      resolveDir: ROOT,
    }));
  },
};

/** @returns {Record<string, Uint8Array>} By their names beside the worker. */
export function wasmModules() {
  return {
    "quickjs.wasm": packageFile("@jitl/quickjs-wasmfile-release-sync/wasm"),
    "minijinja.wasm": minijinjaModule(),
    "anydoc.wasm": anydocModule(DOCUMENT_MEGABYTES),
    "liteparse.wasm": liteparseModule(DOCUMENT_MEGABYTES),
  };
}

/**
 * @param {string} specifier
 * @returns {string} A module whose function runs the package's script afresh.
 */
function bindingsOf(specifier) {
  const { code } = transformSync(packageFile(specifier).toString(), { format: "cjs" });
  return `export default function bindings(module = {}) { ${code}; return module.exports; }`;
}

/**
 * @param {string} specifier
 * @returns {Buffer}
 */
function packageFile(specifier) {
  return fs.readFileSync(fileURLToPath(import.meta.resolve(specifier)));
}
