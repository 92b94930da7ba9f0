// Lets npm scripts work in a fresh clone:
// `node scripts/prepare.js [browser] [sandbox] [proxies] [workers] [build]`.
import { buildAll, bundleCommand } from "./build.js";
import { installDependencies } from "./dependencies.js";
import { installBrowser, installProxies, installSandbox } from "./test-programs.js";

await installDependencies();
if (process.argv.includes("browser")) await installBrowser();
if (process.argv.includes("sandbox")) await installSandbox();
if (process.argv.includes("proxies")) await installProxies();
if (process.argv.includes("workers")) await bundleCommand();
if (process.argv.includes("build")) await buildAll();
