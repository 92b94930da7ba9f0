import { buildEdge } from "../../edge/build.js";
import { buildAll } from "../../scripts/build.js";
import { IS_EDGE } from "./process";

/** Runs once before all specs, so that no two of their servers build at the same time. */
export default async function build() {
  if (IS_EDGE) return buildEdge();
  await buildAll();
}
