import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { packagesIn } from "../dependencies.js";
import { ROOT } from "../run.js";

const LICENCE_FILE = /^(licen[cs]e|copying|notice)([.-](?![cm]?js$)[\w.-]+)?$/i;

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
    const texts = licencesIn(path).map((file) => fs.readFileSync(join(ROOT, file), "utf8").trim());
    const notice = texts.join("\n\n") || `Licence: ${license ?? "not stated"}`;
    const name = `${path.split("node_modules/").at(-1)} ${version}`;
    namesByNotice.set(notice, (namesByNotice.get(notice) ?? new Set()).add(name));
  }
  const sections = [...namesByNotice].map(([notice, names]) => [...names, "", notice].join("\n"));
  return `${[OPENING, ...sections].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

/**
 * @param {string[]} files
 * @returns {string[]} The licences in every folder above them, since packages hold copies of others.
 */
export function licencesOf(files) {
  /** @type {Set<string>} */
  const folders = new Set();
  for (const file of files) {
    for (let folder = dirname(file); folder !== "."; folder = dirname(folder)) folders.add(folder);
  }
  return [...folders].flatMap(licencesIn);
}

/**
 * @param {string} folder
 * @returns {string[]}
 */
function licencesIn(folder) {
  return fs
    .readdirSync(join(ROOT, folder), { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map(({ name }) => join(folder, name));
}
