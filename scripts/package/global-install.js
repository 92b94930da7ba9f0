// To install from git, npm runs `npm install` in a temporary clone and then packs that. Under `-g`
// the inner command is global too: it replaces the package's folder, dependencies and all, with a
// link to the clone, which is then deleted. Left alone, that ends in a command that points nowhere.
// npm 10 and 11 both do so, unless the person who installs thinks of `--install-links`.
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { packagesIn } from "../dependencies.js";
import { ROOT } from "../run.js";

/**
 * Puts a real folder back, with the dependencies, for npm to unpack the package into.
 *
 * @returns {void}
 */
export function mendGlobalInstall() {
  const { npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
  if (!prefix || !name || !basename(ROOT).startsWith("git-clone")) return;
  const folder = join(prefix, "lib", "node_modules", name);
  if (!fs.existsSync(folder) || fs.realpathSync(folder) !== ROOT) return;

  fs.unlinkSync(folder);
  for (const [path, { dev }] of Object.entries(packagesIn("node_modules/.package-lock.json"))) {
    if (!dev) fs.cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  }
}
