#!/usr/bin/env node
// Runs before anything is installed or compiled, so this folder is plain JavaScript.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { sizeHeap } from "./heap.js";

if (process.argv[2] === "serve") sizeHeap();

const isCheckout = existsSync(join(import.meta.dirname, "..", "scripts"));
const program = isCheckout ? await checkout() : installedPackage();
/** @type {typeof import("../cli/main")} */
const { main } = await import(pathToFileURL(join(program.root, "dist", "skein.js")).href);
await main(process.argv.slice(2), program);

/** @returns {Promise<import("../cli/program").CliProgram>} */
async function checkout() {
  const { buildApp, bundleCommand } = await import("../scripts/build.js");
  const { installDependencies } = await import("../scripts/dependencies.js");
  await installDependencies();
  await bundleCommand();
  return { root: join(import.meta.dirname, ".."), buildApp };
}

/** @returns {import("../cli/program").CliProgram} */
function installedPackage() {
  const root = join(import.meta.dirname, "..", "dist", "release");
  if (existsSync(root)) return { root, buildApp: async () => {} };
  console.error("skein: This package was never built. Pack or install it without ignore-scripts.");
  process.exit(1);
}
