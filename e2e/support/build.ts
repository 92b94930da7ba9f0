import { buildEdge } from "../../edge/build.js";
import { buildApp, bundleCommand } from "../../scripts/steps.js";
import { IS_EDGE } from "./process";

/** Runs once before all specs, so that no two of their servers build at the same time. */
export default async function build() {
  if (IS_EDGE) return buildEdge();
  await bundleCommand();
  await buildApp();
}
