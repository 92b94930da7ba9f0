// npm's `prepare` script, which is the only one that it runs for a package installed from git.
import { assembleRelease } from "./checkout/release.js";
import { buildApp, bundleCommand, installDependencies } from "./checkout/steps.js";

// npm also runs it after a plain `npm install` in a checkout, but sets this only when it packs.
if (process.env.npm_package_resolved) {
  await installDependencies();
  await bundleCommand();
  await buildApp();
  await assembleRelease();
}
