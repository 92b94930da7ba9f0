import { getEventListeners } from "node:events";
import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { runBridgeJob } from "@/lib/platform/node/external/bridge";
import type { BridgeJob } from "@/lib/platform/node/external/messages";

test("a run that is over leaves no listener, by which Node would keep its tree in memory", async () => {
  const bridge = { input: new PassThrough(), output: new PassThrough(), end: async () => {} };
  const { signal } = new AbortController();
  const ending = runBridgeJob(
    bridge,
    { entry: { startSeconds: 30 } } as BridgeJob,
    { signal } as Parameters<typeof runBridgeJob>[2],
  );
  expect(getEventListeners(signal, "abort")).toHaveLength(1);
  bridge.output.end();
  await expect(ending).rejects.toThrow(/was killed/);
  expect(getEventListeners(signal, "abort")).toEqual([]);
});
