import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = join(dirname(fileURLToPath(import.meta.url)), "..");

/**
 * Runs a command in the checkout, and ends this process if it fails or either is told to stop.
 * All it prints goes to stderr, because stdout is for the answer of `skein run`.
 *
 * @param {string} command
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 * @param {string} [cwd]
 * @returns {Promise<void>}
 */
export async function run(command, args, env, cwd = ROOT) {
  const child = spawn(command, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", process.stderr, process.stderr],
  });
  /** @param {NodeJS.Signals} signal */
  const forward = (signal) => child.kill(signal);
  process.on("SIGINT", forward).on("SIGTERM", forward);
  const [code] = await once(child, "exit");
  process.off("SIGINT", forward).off("SIGTERM", forward);
  if (code === 0 && !child.killed) return;
  console.error(`skein: \`${[command, ...args].join(" ")}\` did not finish.`);
  process.exit(1);
}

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

/** @returns {string | undefined} The headless build if there is one: it needs far less CPU. */
export function chromiumOnPath() {
  return onPath("chromium-headless-shell") ?? onPath("chromium");
}

/**
 * @param {string} program
 * @returns {string | undefined}
 */
export function onPath(program) {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find((file) => fs.existsSync(file));
}

/**
 * @param {string} lockFile
 * @returns {Record<string, { version: string, license?: string, dev?: true, optional?: true, peer?: true }>}
 */
export function packagesIn(lockFile) {
  const file = join(ROOT, lockFile);
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")).packages : {};
}
