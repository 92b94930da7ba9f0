import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Protocol } from "@/lib/domain/models";
import type { ModelTransport } from "@/lib/models/transport";
import { call, PROFILE } from "./support";
import { sse, VENDORS } from "./vendors";

type Frames = (object | string)[];

/** A socket may merge what was written apart, so each group of frames is handed over directly. */
async function read(protocol: Protocol, groups: Frames[]) {
  const transport: ModelTransport = (_, receiver) => {
    void (async () => {
      for (const group of groups) receiver.onText(await setImmediate(sse(group)));
      receiver.onEnd();
    })();
    return () => {};
  };
  const heard: string[] = [];
  const profile = { ...PROFILE, model: `test/${VENDORS[protocol].modelId}` };
  const listener = (_: string, text: string) => void heard.push(text);
  const reply = await call("http://localhost/v1", { protocol, profile, transport, listener });
  return { reply, heard };
}

const apart = (frames: Frames) => frames.map((frame) => [frame]);

async function expectSameInGroups(protocol: Protocol, frames: Frames, sizes: number[]) {
  const left = [...frames];
  const groups: Frames[] = [];
  while (left.length > 0) groups.push(left.splice(0, sizes[groups.length % sizes.length]));
  const { reply } = await read(protocol, apart(frames));
  expect((await read(protocol, groups)).reply).toEqual(reply);
}

const words = fc.string({ unit: "grapheme", maxLength: 8 });
const groupSizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
const SEEDED = { seed: 1, numRuns: 50 };

describe.each(["responses", "anthropic", "google"] as const)("%s", (protocol) => {
  const vendor = VENDORS[protocol];

  test("words that arrive together are read as one piece, and others as they come", async () => {
    const frames = vendor.frames({
      reasoning: "Let me see.",
      text: "Done.",
      calls: [["look", {}]],
    });
    const [together, single] = [
      await read(protocol, [frames]),
      await read(protocol, apart(frames)),
    ];
    expect(together.heard).toEqual(["Let me see.", "Done.", "look"]);
    expect(single.heard).toEqual(["Let", " me see.", "Don", "e.", "look"]);
  });

  test("a reply is the same however its frames are grouped", async () => {
    const property = fc.asyncProperty(fc.lorem(), words, groupSizes, (reasoning, text, sizes) => {
      const frames = vendor.frames({ reasoning, text, found: "https://example.com/" });
      return expectSameInGroups(protocol, frames, sizes);
    });
    await fc.assert(property, SEEDED);
  });
});

test("signatures, sources and usage on any of Google's frames outlast their joining", async () => {
  const rare = <Value>(value: fc.Arbitrary<Value>) =>
    fc.oneof(fc.constant(undefined), fc.constant(undefined), value);
  const part = fc.record({
    text: words,
    thought: rare(fc.boolean()),
    thoughtSignature: rare(fc.lorem()),
  });
  const sources = fc.webUrl().map((uri) => ({ groundingChunks: [{ web: { uri } }] }));
  const candidate = fc.record({
    content: fc.record({ parts: fc.array(part, { minLength: 1, maxLength: 2 }) }),
    groundingMetadata: rare(sources),
  });
  const frame = fc.record({
    candidates: fc.tuple(candidate),
    usageMetadata: rare(fc.record({ promptTokenCount: fc.integer({ min: 1, max: 99 }) })),
  });
  const last = { candidates: [{ finishReason: "STOP" }] };
  const property = fc.asyncProperty(fc.array(frame), groupSizes, (frames, sizes) =>
    expectSameInGroups("google", [...frames, last], sizes),
  );
  await fc.assert(property, { ...SEEDED, numRuns: 300 });
});
