// npm's `prepare` script, which is the only one that it runs for a package installed from git.
import { mendGlobalInstall } from "./global-install.js";
import { assembleRelease } from "./release.js";
import { buildApp, bundleCommand, installDependencies } from "./steps.js";

// It also runs after `npm install` in a checkout, and in the clone of a git address before that is
// packed. Neither needs a build.
const isPacking = process.env.npm_package_resolved && !process.env["_PACOTE_NO_PREPARE_"];

if (isPacking) {
  await installDependencies();
  await bundleCommand();
  await buildApp();
  await assembleRelease();
  mendGlobalInstall();
}
