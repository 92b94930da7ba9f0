// `node edge/start.js [build]`. It runs before anything is installed, so it is plain JavaScript.
import { pathToFileURL } from "node:url";
import { ROOT } from "../scripts/run.js";
import { buildEdge, LAUNCHER } from "./build.js";

await buildEdge();
if (!process.argv.includes("build")) {
  /** @type {typeof import("./launcher/main")} */
  const { main } = await import(pathToFileURL(LAUNCHER).href);
  await main(ROOT);
}
