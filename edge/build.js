import * as fs from "node:fs";
import { join } from "node:path";
import { buildIfStale } from "../scripts/build-if-stale.js";
import { APP_SOURCES, bundle } from "../scripts/build.js";
import { installDependencies } from "../scripts/dependencies.js";
import { ROOT } from "../scripts/run.js";
import { buildPages, PAGES_OUTPUT } from "./pages.js";

const OLDEST_NODE = "22.19";
const DIST = join(ROOT, "edge", "dist");
export const LAUNCHER = join(ROOT, "dist", "edge-launcher.js");

const SOURCES = [
  ...APP_SOURCES,
  "drizzle",
  ...fs
    .readdirSync(import.meta.dirname)
    .filter((name) => !/^(\.|dist$|node_modules$)/.test(name))
    .map((name) => `edge/${name}`),
];

/**
 * Installs what is missing, and fills edge/dist with the worker and its assets.
 *
 * @returns {Promise<void>}
 */
export async function buildEdge() {
  refuseOlderNode();
  await installDependencies();
  await installDependencies("edge");
  await buildIfStale("edge/dist/fingerprint", SOURCES, async () => {
    console.error("Building the app for the edge…");
    await buildPages();
    fs.rmSync(DIST, { recursive: true, force: true });
    copy(join(PAGES_OUTPUT, "assets"), "assets");
    copy(join(ROOT, "node_modules/pdfjs-dist/cmaps"), "assets/_cmaps");
    const { bundleWorker } = await import("./worker.js");
    await bundleWorker(join(DIST, "worker"));
    await bundle("edge/launcher/main.ts", "edge-launcher.js");
  });
}

/** @returns {void} */
function refuseOlderNode() {
  if (process.versions.node.localeCompare(OLDEST_NODE, "en", { numeric: true }) >= 0) return;
  console.error(
    `skein: The edge's tools need Node ${OLDEST_NODE} or later, and this is ${process.version}. \`npm start\` works as it is.`,
  );
  process.exit(1);
}

/**
 * @param {string} folder
 * @param {string} to In edge/dist.
 * @returns {void}
 */
function copy(folder, to) {
  fs.cpSync(folder, join(DIST, to), { recursive: true });
}
