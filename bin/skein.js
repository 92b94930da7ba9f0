#!/usr/bin/env node
// Runs before anything is installed or compiled, so this folder is plain JavaScript.
import { pathToFileURL } from "node:url";
import { buildApp, bundleCommand, installDependencies } from "./checkout/steps.js";
import { ROOT } from "./checkout/tools.js";

await installDependencies();
/** @type {typeof import("../lib/host/cli/main")} */
const { main } = await import(pathToFileURL(await bundleCommand()).href);
await main(process.argv.slice(2), { root: ROOT, buildApp });
