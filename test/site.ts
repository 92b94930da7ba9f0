import type { RequestListener } from "node:http";
import { onTestFinished } from "vitest";
import { startSite } from "@/e2e/support/web";

/** An HTTP server on loopback that lasts for one test. */
export async function site(listener: RequestListener) {
  const started = await startSite(listener);
  onTestFinished(started.close);
  return started;
}
