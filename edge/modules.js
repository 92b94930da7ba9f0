// The `built:` modules, which lib/platform/edge/built.d.ts describes.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { transformSync } from "esbuild";
import { minijinjaModule } from "../lib/platform/node/minijinja.ts";
import { ROOT } from "../scripts/run.js";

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
  "built:minijinja"() {
    const source = packageFile("minijinja-js/dist/web/minijinja_js.js").toString();
    const { code } = transformSync(source, { format: "cjs" });
    return `export default function bindings(module = {}) { ${code}; return module.exports; }`;
  },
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
  };
}

/**
 * @param {string} specifier
 * @returns {Buffer}
 */
function packageFile(specifier) {
  return fs.readFileSync(fileURLToPath(import.meta.resolve(specifier)));
}
