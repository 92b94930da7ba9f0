// Lets npm scripts work in a fresh clone: `node bin/prepare.js [browser] [build]`.
import { buildApp, bundleCommand, installBrowser, installDependencies } from "./checkout/steps.js";

await installDependencies();
if (process.argv.includes("browser")) await installBrowser();
if (process.argv.includes("build")) {
  await bundleCommand();
  await buildApp();
}
