import { onTestFinished } from "vitest";
import { serveVendor } from "./server";

export { refusal, sse, VENDORS, type Answer } from "./server";
export { signatureOf, type Received, type Speech } from "./vendor";

/** A vendor's server that lasts for one test. */
export const startVendor: typeof serveVendor = async (protocol, script) => {
  const vendor = await serveVendor(protocol, script);
  onTestFinished(vendor.close);
  return vendor;
};
