import * as fs from "node:fs";
import { join } from "node:path";
import { packagesIn, ROOT } from "./tools.js";

export const LICENCE_FILE = /^(licen[cs]e|copying|notice)([.-](?![cm]?js$)[\w.-]+)?$/i;

const OPENING =
  "Skein is built with these packages. Its bundles, pages and fonts hold parts of many of them.";

/**
 * Bundling drops most notices, so this has those of every package that the build could draw on.
 *
 * @returns {string}
 */
export function thirdPartyNotices() {
  /** @type {Map<string, Set<string>>} */
  const namesByNotice = new Map();
  const installed = packagesIn("node_modules/.package-lock.json");
  for (const [path, { version, license }] of Object.entries(installed)) {
    const notice = noticeIn(join(ROOT, path)) || `Licence: ${license ?? "not stated"}`;
    const name = `${path.split("node_modules/").at(-1)} ${version}`;
    namesByNotice.set(notice, (namesByNotice.get(notice) ?? new Set()).add(name));
  }
  const sections = [...namesByNotice].map(([notice, names]) => [...names, "", notice].join("\n"));
  return `${[OPENING, ...sections].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

/**
 * @param {string} folder
 * @returns {string}
 */
function noticeIn(folder) {
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map(({ name }) => fs.readFileSync(join(folder, name), "utf8").trim())
    .join("\n\n");
}
