// Lays out what the package runs from: a checkout's build, without its sources and tools.
import * as fs from "node:fs";
import { join } from "node:path";
import { ROOT } from "../run.js";
import { licencesOf, thirdPartyNotices } from "./licences.js";

const RELEASE = join(ROOT, "dist", "release");
const STANDALONE = ".next/standalone";

/** Loaded in ways that tracing cannot follow. */
const UNTRACEABLE = [
  "node_modules/@pydantic/genai-prices",
  "node_modules/pdfjs-dist/cmaps",
  "node_modules/pdfjs-dist/package.json",
];

/** Parts of the simulated shell that are off (network, Python, JavaScript, SQLite) or native. */
const UNUSED =
  /node_modules\/(just-bash\/vendor|(guarded-fetch|typescript|run|sql\.js|node-liblzma|@mongodb-js)\/)/;

/** @returns {Promise<void>} */
export async function assembleRelease() {
  fs.rmSync(RELEASE, { recursive: true, force: true });
  for (const path of ["drizzle", "public", ".next/static", ...UNTRACEABLE]) copy(path);
  copy(`${STANDALONE}/.next`, ".next");
  const files = [...partsOfNext(), ...(await partsOfCommand())];
  for (const file of new Set([...files, ...licencesOf(files)])) copy(file);
  forgetThisBuild();
  write("package.json", JSON.stringify({ type: "module" }));
  write("THIRD-PARTY-NOTICES.txt", thirdPartyNotices());
}

/** @returns {string[]} */
function partsOfNext() {
  const standalone = join(ROOT, STANDALONE);
  return fs
    .readdirSync(join(standalone, "node_modules"), { recursive: true, encoding: "utf8" })
    .map((path) => join("node_modules", path))
    .filter((path) => fs.statSync(join(standalone, path)).isFile() && !isNative(path));
}

/** @returns {Promise<string[]>} The bundles, and the files of the packages that they load. */
async function partsOfCommand() {
  const { nodeFileTrace } = await import("@vercel/nft");
  const bundles = fs.readdirSync(join(ROOT, "dist")).filter((name) => name.endsWith(".js"));
  const { fileList } = await nodeFileTrace(
    bundles.map((name) => join(ROOT, "dist", name)),
    {
      base: ROOT,
      analysis: { emitGlobs: false },
      // The tracer takes anything that looks like a path for a file to ship, `.env` included.
      ignore: (path) =>
        !/^(node_modules\/|dist\/[^/]+\.js$)/.test(path) ||
        path.startsWith("node_modules/next/") ||
        isNative(path) ||
        UNUSED.test(path),
    },
  );
  return [...fileList];
}

/**
 * npm installs these for the machine at hand, as `dependencies`.
 *
 * @param {string} path
 * @returns {boolean}
 */
function isNative(path) {
  return /node_modules\/(@duckdb|@libsql|libsql|@img|sharp)\//.test(path);
}

/**
 * Next notes where it built, and makes keys for draft mode and server actions. Skein uses neither,
 * and a key that is handed out with the package is no key, so they get a value that no header holds.
 * Next has no setting that leaves them out.
 *
 * @returns {void}
 */
function forgetThisBuild() {
  const keys = /^(previewMode\w+|encryptionKey)$/;
  for (const name of [
    "required-server-files",
    "prerender-manifest",
    "server/preview-props",
    "server/server-reference-manifest",
  ]) {
    const file = `.next/${name}.json`;
    const manifest = JSON.parse(fs.readFileSync(join(ROOT, file), "utf8"), (key, value) => {
      if (keys.test(key)) return "\n";
      return value === ROOT ? "." : value;
    });
    write(file, JSON.stringify(manifest));
  }
  // The same again, for Next's edge runtime.
  fs.rmSync(join(RELEASE, ".next/server/server-reference-manifest.js"), { force: true });
}

/**
 * @param {string} from In the checkout.
 * @param {string} [to] In the release.
 * @returns {void}
 */
function copy(from, to = from) {
  // npm leaves links out of a package.
  fs.cpSync(join(ROOT, from), join(RELEASE, to), {
    recursive: true,
    dereference: true,
    filter: (path) => !/\.(map|nft\.json|d\.[cm]?ts)$/.test(path),
  });
}

/**
 * @param {string} path In the release.
 * @param {string} text
 * @returns {void}
 */
function write(path, text) {
  fs.writeFileSync(join(RELEASE, path), text);
}
