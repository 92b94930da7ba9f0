// What a checkout needs before it can run. Each step does nothing if its work is already done.
import * as fs from "node:fs";
import { join } from "node:path";
import { buildIfStale, chromiumOnPath, onPath, packagesIn, ROOT, run } from "./tools.js";

export const SHARED_SOURCES = [
  "lib",
  "cli",
  "bin",
  "scripts",
  "package-lock.json",
  "tsconfig.json",
];
const WORKERS = "lib/platform/node/workers";
export const APP_SOURCES = ["app", "components", "public", "next.config.js", "postcss.config.js"];

/**
 * @param {string} folder That of the package.json.
 * @returns {Promise<void>}
 */
export async function installDependencies(folder = ".") {
  // npm writes this list last, so an install that was cut short has none.
  const installed = packagesIn(join(folder, "node_modules/.package-lock.json"));
  const complete = Object.entries(packagesIn(join(folder, "package-lock.json"))).every(
    ([path, { version, optional, peer }]) =>
      path === "" || installed[path]?.version === version || optional || peer,
  );
  if (complete) return;
  console.error("Installing dependencies…");
  // All that is bundled is a development dependency, which NODE_ENV=production would leave out.
  // No dependency needs its install script, and two optional ones would spend minutes compiling.
  const options = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  // Under `npm install -g` or `npm pack --dry-run`, those options would be inherited.
  await run("npm", ["ci", ...options, "--no-global", "--no-dry-run"], {}, join(ROOT, folder));
}

/**
 * The command and the engine as one file, which loads far sooner than its many modules would.
 *
 * @returns {Promise<void>}
 */
export async function bundleCommand() {
  await bundleWorkers();
  await buildIfStale("dist/fingerprint", SHARED_SOURCES, () => bundle("cli/main.ts", "skein.js"));
}

/**
 * A thread starts from a file of plain JavaScript, so each `*.worker.ts` is a bundle of its own.
 *
 * @returns {Promise<void>}
 */
export function bundleWorkers() {
  return buildIfStale("dist/workers-fingerprint", SHARED_SOURCES, async () => {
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
      "pdfjs-dist",
      "mammoth",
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
  return buildIfStale(".next/fingerprint", [...SHARED_SOURCES, ...APP_SOURCES], () => {
    console.error("Building the app…");
    return run(process.execPath, ["node_modules/next/dist/bin/next", "build"], {
      NODE_ENV: "production",
      NEXT_TELEMETRY_DISABLED: "1",
    });
  });
}

/** @returns {Promise<void>} */
export async function installBrowser() {
  if (chromiumOnPath()) return;
  if (process.getuid?.() === 0 && isDebian()) {
    await installPackages("chromium-headless-shell", "fonts-liberation");
  } else {
    await run("npx", ["playwright", "install", "chromium"]);
  }
}

/**
 * For the tests of the real shell, which are skipped where it cannot be had.
 *
 * @returns {Promise<void>}
 */
export async function installSandbox() {
  if (!onPath("bwrap") && process.getuid?.() === 0 && onPath("apt-get")) {
    await installPackages("bubblewrap");
  }
}

/**
 * Only for CI, since Debian starts both as services. Their tests are skipped where they are missing.
 *
 * @returns {Promise<void>}
 */
export async function installProxies() {
  const missing = ["nginx", "caddy", "openssl"].filter((program) => !onPath(program));
  if (missing.length > 0) await installPackages(...missing);
}

/**
 * @param {string[]} names
 * @returns {Promise<void>}
 */
async function installPackages(...names) {
  await run("apt-get", ["update"]);
  await run("apt-get", ["install", "--yes", "--no-install-recommends", ...names], {
    DEBIAN_FRONTEND: "noninteractive",
  });
}

/** @returns {boolean} False on Ubuntu, whose package of that name only points to a snap. */
function isDebian() {
  const file = "/etc/os-release";
  return fs.existsSync(file) && /^ID=debian$/m.test(fs.readFileSync(file, "utf8"));
}
