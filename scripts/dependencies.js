import * as fs from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "./run.js";

/**
 * Does nothing if all that the lock file names is installed.
 *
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
 * @param {string} lockFile
 * @returns {Record<string, { version: string, license?: string, dev?: true, optional?: true, peer?: true }>}
 */
export function packagesIn(lockFile) {
  const file = join(ROOT, lockFile);
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")).packages : {};
}
