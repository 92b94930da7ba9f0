import { StringDecoder } from "node:string_decoder";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { followEvents, httpStream } from "@/lib/api-client/follow-events";
import type { Protocol } from "@/lib/domain/models";
import { ModelError } from "@/lib/models/model";
import type { ModelTransport } from "@/lib/models/transport";
import { call, delta, DONE, frame, PROFILE } from "../models/support";
import { sse, VENDORS } from "../models/vendors";
import { anyText, cut, cutSizes } from "./support";

const SEEDED = { seed: 1, numRuns: 40 };
const lineEnd = fc.constantFrom("\n", "\r\n");

/** A socket may join chunks, so they are handed over directly. */
function readChunks(protocol: Protocol, chunks: Buffer[]) {
  const transport: ModelTransport = (_, receiver) => {
    queueMicrotask(() => {
      const decoder = new StringDecoder();
      receiver.onHead(200, {});
      for (const chunk of chunks) receiver.onText(decoder.write(chunk));
      receiver.onEnd();
    });
    return () => {};
  };
  const profile = { ...PROFILE, model: `test/${VENDORS[protocol].modelId}` };
  return call("http://127.0.0.1/v1", { protocol, profile, transport });
}

const speech = fc.record({
  reasoning: fc.string(),
  text: anyText.map((text) => `So ${text}`),
  calls: fc.array(fc.tuple(fc.constantFrom("look", "find"), fc.record({ at: anyText })), {
    maxLength: 3,
  }),
});

test.each(Object.keys(VENDORS) as Protocol[])(
  "a reply over %s reads the same under any split of its bytes, and any cut is whole or an error",
  async (protocol) => {
    const property = fc.asyncProperty(
      speech,
      lineEnd,
      cutSizes,
      fc.nat(),
      async (said, end, sizes, at) => {
        const body = sse(VENDORS[protocol].frames(said)).replaceAll("\n", end);
        const chunks = cut(body, sizes);
        const calls = said.calls.map(([name, args]) => ({ name, arguments: JSON.stringify(args) }));
        const whole = { ...said, calls };
        expect(await readChunks(protocol, chunks)).toMatchObject(whole);

        const outcome = await readChunks(protocol, chunks.slice(0, at % chunks.length)).catch(
          (error) => error,
        );
        if (!(outcome instanceof ModelError)) expect(outcome).toMatchObject(whole);
      },
    );
    await fc.assert(property, SEEDED);
  },
);

test("Chat Completions frames of any shape give a reply that can be stored, or a ModelError", async () => {
  const fields = (names: string[], value: fc.Arbitrary<unknown>) =>
    fc.dictionary(fc.constantFrom(...names), fc.oneof(value, fc.jsonValue({ maxDepth: 1 })));
  const word = fc.constantFrom("", "a", "{", "}", "{}", 0, 1);
  const part = fields(
    ["id", "index", "function", "extra_content", "type", "text", "thinking", "signature"],
    fc.oneof(word, fields(["name", "arguments"], word)),
  );
  const change = fields(
    ["content", "reasoning", "reasoning_content", "reasoning_details", "refusal", "tool_calls"],
    fc.array(part, { maxLength: 3 }),
  );
  const usage = fields(
    ["prompt_tokens", "completion_tokens", "total_tokens", "prompt_tokens_details"],
    fc.integer(),
  );
  const frames = fc.array(
    fc.oneof(
      change.map((one) => delta(one)),
      usage.map((one) => frame({ usage: one })),
    ),
  );
  const property = fc.asyncProperty(frames, async (sent) => {
    const reply = await readChunks("chat-completions", [Buffer.from(sent.join("") + DONE)]).catch(
      (error) => error,
    );
    if (reply instanceof ModelError) return;
    const texts = [
      reply.text,
      reply.reasoning,
      ...reply.calls.flatMap((one) => [one.name, one.arguments]),
    ];
    expect(texts.filter((text) => typeof text !== "string")).toEqual([]);
    for (const count of [reply.usage.inputTokens, reply.usage.outputTokens]) {
      expect(Number.isSafeInteger(count) && count >= 0).toBe(true);
    }
  });
  await fc.assert(property, { ...SEEDED, numRuns: 150 });
});

test("the browser hears the same events under any split of their bytes", async () => {
  onTestFinished(() => void vi.unstubAllGlobals());
  const texts = fc.array(fc.oneof(anyText, fc.constantFrom("\n\ndata: {}", "\r", "\u2028")));
  const property = fc.asyncProperty(texts, lineEnd, cutSizes, async (said, end, sizes) => {
    const events = said.map((text) => ({ type: "update", text }));
    const body = `${sse([...events, { type: "deleted" }])}: the end`.replaceAll("\n", end);
    vi.stubGlobal("fetch", async () => new Response(ReadableStream.from(cut(body, sizes))));
    const heard: unknown[] = [];
    const hear = (what: unknown) => void heard.push(what);
    const listener = { onEvent: hear, onEnd: hear, onDrop: () => expect.unreachable() };
    await followEvents(httpStream("/events"), listener, new AbortController().signal);
    expect(heard).toEqual([...events, "deleted"]);
  });
  await fc.assert(property, SEEDED);
});
