// Lets npm scripts work in a fresh clone:
// `node scripts/prepare.js [browser] [sandbox] [proxies] [workers] [build]`.
import * as steps from "./steps.js";

await steps.installDependencies();
if (process.argv.includes("browser")) await steps.installBrowser();
if (process.argv.includes("sandbox")) await steps.installSandbox();
if (process.argv.includes("proxies")) await steps.installProxies();
if (process.argv.includes("workers")) await steps.bundleWorkers();
if (process.argv.includes("build")) {
  await steps.bundleCommand();
  await steps.buildApp();
}
