import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { gate } from "@/e2e/support/model";
import { call, delta, DONE, frame, manualClock, read, serve } from "./support";

/** One fragment of a tool call. */
const piece = (place: object, name?: string, args?: unknown) =>
  delta({ tool_calls: [{ ...place, function: { name, arguments: args } }] });

const A = { name: "look", arguments: '{"at":1}' };
const B = { name: "list", arguments: '{"at":2}' };
const A2 = { name: "look", arguments: '{"at":2}' };

describe("tool calls are told apart", () => {
  test.each([
    {
      when: "their fragments interleave",
      stream: [
        piece({ index: 0, id: "a" }, "look", ""),
        piece({ index: 1, id: "b" }, "list", '{"at"'),
        piece({ index: 0 }, undefined, '{"at":1}'),
        piece({ index: 1 }, undefined, ":2}"),
      ],
      calls: [A, B],
    },
    {
      when: "they have ids but no index",
      stream: [
        piece({ id: "a" }, "look"),
        piece({}, undefined, '{"at":1}'),
        piece({ id: "b" }, "look"),
        piece({}, undefined, '{"at"'),
        piece({}, undefined, ":2}"),
      ],
      calls: [A, A2],
    },
    {
      when: "all have index zero and no id",
      stream: [A, A, B].map((one) => piece({ index: 0 }, one.name, one.arguments)),
      calls: [A, A, B],
    },
    {
      when: "all have index zero, and only their ids differ",
      stream: [
        piece({ index: 0, id: "a" }, "look", '{"at"'),
        piece({ index: 0, id: "b" }, "list", '{"at":2}'),
        piece({ index: 0, id: "a" }, undefined, ":1}"),
      ],
      calls: [A, B],
    },
    {
      when: "all have the same id",
      stream: [A, A2].map((one) => piece({ id: "a" }, one.name, one.arguments)),
      calls: [A, A2],
    },
    {
      when: "one without arguments or id precedes another",
      stream: [piece({ index: 0 }, "wait"), piece({ index: 0 }, "list", B.arguments)],
      calls: [{ name: "wait", arguments: "{}" }, B],
    },
    {
      when: "every fragment repeats the id and the name",
      stream: ['{"at"', ":1}", ""].map((part) => piece({ index: 0, id: "a" }, "look", part)),
      calls: [A],
    },
    {
      when: "every fragment has a fresh id",
      stream: [
        piece({ index: 0, id: "a" }, "look", '{"at"'),
        piece({ index: 0, id: "b" }, "", ":1}"),
        piece({ index: 0, id: "c" }, "", ""),
      ],
      calls: [A],
    },
    {
      when: "a call is sent again whole",
      stream: [
        piece({ index: 0, id: "a" }, "look", '{"at"'),
        piece({ index: 0 }, undefined, ":1}"),
        piece({ index: 0, id: "a" }, "look", A.arguments),
      ],
      calls: [A],
    },
    {
      when: "a name comes in parts",
      stream: [piece({ index: 3, id: "a" }, "lo"), piece({ index: 3 }, "ok", A.arguments)],
      calls: [A],
    },
    {
      when: "arguments are objects, not text",
      stream: [piece({ index: 0 }, "look", { at: 1 }), piece({ index: 0 }, "list", { at: 2 })],
      calls: [A, B],
    },
  ])("when $when", async ({ stream, calls }) => {
    expect((await read(stream.join("") + DONE)).calls).toEqual(calls);
  });
});

describe("a reply is complete", () => {
  const hello = delta({ content: "Hello" });
  test.each([
    ["at the end marker, with no finish reason", hello + DONE],
    ["at a finish reason, with no end marker", hello + delta({}, "stop")],
    ["without its last blank line", `${hello}data: [DONE]`],
    ["with a byte-order mark and CRLF", `\uFEFF${hello}${DONE}`.replaceAll("\n", "\r\n")],
    ["among keep-alives", `\n: busy\n\nevent: ping\ndata: ping\n\ndata:\n\n${hello}${DONE}`],
    ["among empty frames", frame({}) + frame({ choices: [null], error: null }) + hello + DONE],
    ["whatever follows the end marker", `${hello}${DONE}${hello}data: {broken\n\n`],
    ["when its content is a list", delta({ content: [{ type: "text", text: "Hello" }] }) + DONE],
  ])("%s", async (_, body) => {
    expect(await read(body)).toMatchObject({ text: "Hello", finish: "stop", calls: [] });
  });

  test("at the end marker, though the connection stays open, which is then closed", async () => {
    const model = await serve(async function* () {
      yield { raw: hello + DONE };
      await gate().pass();
    });
    const clock = manualClock();
    expect((await call(model.baseUrl, { clock })).text).toBe("Hello");
    clock.advance(60_000);
    await model.requests[0]!.closed;
  });
});

test("a whole JSON answer reads like a stream", async () => {
  const message = {
    content: "Hello",
    tool_calls: [A, A].map((one) => ({ id: "a", function: one })),
  };
  const usage = { prompt_tokens: 7, completion_tokens: 3 };
  expect(await read({ choices: [{ message, finish_reason: "tool_calls" }], usage })).toEqual({
    text: "Hello",
    reasoning: "",
    calls: [A, A],
    finish: "stop",
    usage: { inputTokens: 7, outputTokens: 3 },
  });
});

test("a reply cut at the token limit keeps its text and whole calls, and drops half a call", async () => {
  const calls = piece({ index: 0 }, "look", A.arguments) + piece({ index: 1 }, "list", '{"at');
  const reply = await read(delta({ content: "So" }) + calls + delta({}, "length") + DONE);
  expect(reply).toMatchObject({ text: "So", calls: [A], finish: "max-tokens" });
});

test.each([
  ["a refusal", delta({ refusal: "No." }, "stop")],
  ["a content filter", delta({ content: "No." }, "content_filter")],
])("%s is reported as a refusal, with its words", async (_, body) => {
  expect(await read(body + DONE)).toMatchObject({ text: "No.", finish: "refusal" });
});

test("token counts that are not counts are estimated, and marked so", async () => {
  const usage = { prompt_tokens: -1, completion_tokens: "many" };
  const reply = await read(delta({}) + frame({ usage }) + DONE);
  expect(reply.usage).toMatchObject({ inputTokens: 26, estimated: true });
});

test("the listener hears reasoning, text and tool names before the reply ends", async () => {
  const held = gate();
  const model = await serve(async function* () {
    yield { reasoning: "Hm.", text: "Hi.", calls: [["look", {}]] };
    await held.pass();
  });
  const heard: string[] = [];
  const reply = call(model.baseUrl, { listener: (kind, text) => heard.push(`${kind} ${text}`) });
  await expect.poll(() => heard).toEqual(["reasoning Hm.", "text Hi.", "tool-name look"]);
  held.open();
  expect((await reply).usage).toEqual({ inputTokens: 100, outputTokens: 10 });
});

test("any split of the bytes reads the same", async () => {
  let chunks: Buffer[] = [];
  const model = await serve(async function* () {
    for (const raw of chunks) {
      yield { raw };
      await setImmediate();
    }
  });
  const anyText = fc.string({ unit: "grapheme", maxLength: 8 });
  const property = fc.asyncProperty(
    fc.array(anyText, { maxLength: 5 }),
    anyText,
    fc.constantFrom("\n", "\r\n"),
    fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }),
    async (texts, word, lineEnd, sizes) => {
      const args = JSON.stringify({ word });
      const frames = texts.map((content) => delta({ content })).join("");
      const body = frames + piece({ index: 0 }, "look", args) + DONE;
      const bytes = Buffer.from(body.replaceAll("\n", lineEnd));
      chunks = [];
      for (let at = 0; at < bytes.length; at += chunks.at(-1)!.length) {
        chunks.push(bytes.subarray(at, at + sizes[chunks.length % sizes.length]!));
      }
      expect(await call(model.baseUrl)).toMatchObject({
        text: texts.join(""),
        calls: [{ name: "look", arguments: args }],
      });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("hundreds of streams run at once, and each gets its own reply", async () => {
  const names = Array.from({ length: 300 }, (_, index) => `model-${index}`);
  const everyone = gate();
  const model = await serve(async function* (request) {
    if (model.requests.length === names.length) everyone.open();
    await everyone.pass();
    yield request.model;
  });
  const profileOf = (name: string) => ({ model: `test/${name}`, system: "", tools: [] });
  const replies = names.map((name) => call(model.baseUrl, { profile: profileOf(name) }));
  expect((await Promise.all(replies)).map(({ text }) => text)).toEqual(names);
});
