// npm's `prepare` script, which is the only one that it runs for a package installed from git.
import { buildAll } from "./build.js";
import { mendGlobalInstall } from "./package/global-install.js";
import { assembleRelease } from "./package/release.js";

// It also runs after `npm install` in a checkout, and in the clone of a git address before that is
// packed. Neither needs a build.
const isPacking = process.env.npm_package_resolved && !process.env["_PACOTE_NO_PREPARE_"];

if (isPacking) {
  await buildAll();
  await assembleRelease();
  mendGlobalInstall();
}
