import { buildApp, bundleCommand } from "../../bin/checkout/steps.js";

/** Runs once before all specs, so that no two of their servers build at the same time. */
export default async function build() {
  await bundleCommand();
  await buildApp();
}
