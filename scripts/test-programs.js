// Finds and installs the programs that tests need and npm does not have.
import * as fs from "node:fs";
import { delimiter, join } from "node:path";
import { run } from "./run.js";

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
