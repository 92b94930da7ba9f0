import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join, relative } from "node:path";
import { ROOT } from "./run.js";

/**
 * Builds, unless the sources are what they were when `stamp` was written.
 *
 * @param {string} stamp
 * @param {string[]} sources Files and folders, which need not exist.
 * @param {() => Promise<void>} build
 * @returns {Promise<void>}
 */
export async function buildIfStale(stamp, sources, build) {
  const stampFile = join(ROOT, stamp);
  const fingerprint = fingerprintOf(sources);
  if (fs.existsSync(stampFile) && fs.readFileSync(stampFile, "utf8") === fingerprint) return;
  // A build that dies half way must not pass for the one before it.
  fs.rmSync(stampFile, { force: true });
  await build();
  fs.writeFileSync(stampFile, fingerprint);
}

/**
 * @param {string[]} sources
 * @returns {string}
 */
function fingerprintOf(sources) {
  const hash = createHash("sha256");
  for (const file of sources.flatMap((source) => filesAt(join(ROOT, source)))) {
    if (/\.test\.tsx?$/.test(file)) continue;
    hash.update(`\0${relative(ROOT, file)}\0`).update(fs.readFileSync(file));
  }
  return hash.digest("hex");
}

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesAt(path) {
  const found = fs.statSync(path, { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found ? [path] : [];
  return fs
    .readdirSync(path)
    .toSorted()
    .flatMap((name) => filesAt(join(path, name)));
}
