import { describe, expect, test, vi } from "vitest";
import { FileProblem } from "@/lib/domain/files";
import { MAX_REPLY_CHARS } from "@/lib/domain/limits";
import type { ImagePart } from "@/lib/domain/message";
import { PROTOCOLS, type Protocol } from "@/lib/domain/models";
import { MAX_SILENCE_MS } from "@/lib/models/exchange";
import type { ModelMessage, RequestProfile } from "@/lib/models/model";
import { ModelClient } from "@/lib/models/model-client";
import { nodeClock } from "@/lib/platform/node/clock";
import {
  call,
  exchangeOf,
  failureOf,
  KEY,
  manualClock,
  PROFILE,
  transport,
  user,
  type CallOptions,
} from "./support";
import {
  refusal,
  signatureOf,
  sse,
  startVendor,
  VENDORS,
  type Answer,
  type Received,
  type Speech,
} from "./vendors";

vi.setConfig({ testTimeout: 30_000 });

const WORK: Speech = {
  reasoning: "Let me see.",
  text: "Looking now.",
  calls: [
    ["look", { at: 1 }],
    ["peek", { at: 2 }],
  ],
};
const FINE = { text: "Fine." };
const PHOTO: ImagePart = {
  type: "image",
  file: "photo",
  name: "photo.png",
  mediaType: "image/png",
};
const PHOTO_BASE64 = btoa("pixels of a photo");
const readImage = async (file: string) => new TextEncoder().encode(`pixels of a ${file}`);
const showing = (image = PHOTO): ModelMessage => ({
  role: "user",
  parts: [{ type: "text", text: "See." }, image],
});

async function setUp(protocol: Protocol, script: (request: Received) => Answer) {
  const server = await startVendor(protocol, script);
  const client = new ModelClient({ transport, clock: nodeClock });
  const ask = (options: CallOptions = {}, profile: Partial<RequestProfile> = {}) =>
    call(server.baseUrl, {
      protocol,
      client: options.clock ? undefined : client,
      profile: { ...PROFILE, model: `test/${server.model}`, ...profile },
      ...options,
    });
  return { server, ask };
}

describe.each(PROTOCOLS)("%s", (protocol) => {
  const vendor = VENDORS[protocol];
  /** The frames of a reply up to the middle of its last call. */
  const halfway = sse(
    vendor.frames(WORK).slice(0, protocol === "anthropic" ? -4 : protocol === "google" ? -2 : -3),
  );

  test("a reply is streamed and read whole, with its tokens counted apart", async () => {
    const { ask, server } = await setUp(protocol, () => WORK);
    const heard: Record<string, string> = { text: "", reasoning: "", "tool-name": "" };
    const reply = await ask({ listener: (kind, text) => (heard[kind] += text) });
    expect(heard).toEqual({ text: WORK.text, reasoning: WORK.reasoning, "tool-name": "lookpeek" });
    expect(reply).toMatchObject({
      text: WORK.text,
      reasoning: WORK.reasoning,
      calls: [
        { name: "look", arguments: '{"at":1}' },
        { name: "peek", arguments: '{"at":2}' },
      ],
      finish: "stop",
    });
    expect(reply.usage).toEqual({
      inputTokens: 1_000,
      cachedTokens: 400,
      outputTokens: 100,
      reasoningTokens: 30,
    });
    expect(JSON.stringify(server.last().headers)).toContain(KEY);
  });

  test("signed reasoning goes back to its model, and to no other", async () => {
    const { ask, server } = await setUp(protocol, () => WORK);
    const messages = [user("Go"), ...exchangeOf(await ask())];
    await ask({ messages }, { effort: "low" });
    expect(server.last().raw).toContain(signatureOf(WORK.reasoning!));
    await ask({ messages }, { effort: "low", model: `other/${server.model}` });
    expect(server.last().raw).not.toMatch(/signed-|Let me see/);
    expect(server.faults).toEqual([]);
  });

  test("signed reasoning that its model no longer takes is left out, from then on", async () => {
    const { ask, server } = await setUp(protocol, ({ raw }) =>
      raw.includes("signed-") ? refusal("Invalid signature") : WORK,
    );
    const messages = [user("Go"), ...exchangeOf(await ask())];
    await ask({ messages });
    await ask({ messages });
    expect(server.requests).toHaveLength(4);
  });

  test("a ragged history is put in a form that the vendor accepts", async () => {
    const { ask, server } = await setUp(protocol, () => FINE);
    const calls = [
      { name: "no such<tool>", arguments: '{"at": ' },
      { name: "look", arguments: "[1]" },
    ];
    const [reply, first, second] = exchangeOf({ text: " ", reasoning: "Unsigned.", calls });
    const silent = { ...first!, parts: [{ ...first!.parts[0]!, text: "", isError: true }] };
    const messages = [
      user("A\0\ud83d"),
      user(" "),
      reply!,
      second!,
      silent,
      user("One"),
      user("Two"),
    ];
    await ask({ messages }, { effort: "high" });
    expect(server.faults).toEqual([]);
    expect(server.last().raw).toContain("invalid_arguments");
  });

  test("a history is sent the same way again, whatever its calls' arguments are named", async () => {
    const { ask, server } = await setUp(protocol, () => FINE);
    const calls = [1, 2].map((at) => ({ name: "look", arguments: `{"tools":[${at}]}` }));
    const messages = [user("One"), user("Two"), ...exchangeOf({ calls })];
    for (const tools of [PROFILE.tools, PROFILE.tools, []]) await ask({ messages }, { tools });
    expect(server.faults).toEqual([]);
    expect(server.requests[1]!.raw).toBe(server.requests[0]!.raw);
  });

  test("a schema that the vendor would refuse is offered with its rules intact", async () => {
    const { ask, server } = await setUp(protocol, () => FINE);
    const list = { properties: { list: { type: "array", maxItems: 7 } }, required: ["list"] };
    const parameters = {
      type: "object",
      anyOf: [list, { properties: { any: { type: "object" } } }],
    };
    await ask({}, { tools: [{ name: "look", description: "Looks.", parameters }] });
    expect(server.last().raw).toContain('"list":{"type":"array","maxItems":7,"items":{}}');
    expect(server.last().raw).toContain("must also satisfy");
  });

  test("an effort is asked for, and given up where the model has none", async () => {
    const asksEffort = (raw: string) => /"high"|24576/.test(raw);
    const { ask, server } = await setUp(protocol, ({ raw }) =>
      asksEffort(raw) ? refusal("This model does not support thinking") : FINE,
    );
    await ask({}, { effort: "high" });
    await ask({}, { effort: "high" });
    expect(server.requests.map(({ raw }) => asksEffort(raw))).toEqual([true, false, false]);
  });

  test("images reach the model from a person and from a tool", async () => {
    const { ask, server } = await setUp(protocol, () => FINE);
    const calls = ["look", "peek"].map((name) => ({ name, arguments: "{}" }));
    const [reply, first, second] = exchangeOf({ calls });
    const withImage = { ...first!, parts: [...first!.parts, { ...PHOTO, file: "chart" }] };
    await ask({ messages: [showing(), reply!, withImage, second!], readImage });
    expect(server.requests).toHaveLength(1);
    expect(server.last().raw).toContain(PHOTO_BASE64);
    expect(server.last().raw).toContain(btoa("pixels of a chart"));
  });

  test("an image that is refused, unreadable or of an odd type is named instead", async () => {
    const { ask, server } = await setUp(protocol, ({ raw }) =>
      raw.includes(PHOTO_BASE64) ? refusal("content must be a string") : FINE,
    );
    const messages = [showing()];
    await ask({ messages, readImage });
    await ask({ messages, readImage });
    await ask({
      messages: [showing({ ...PHOTO })],
      readImage: () => Promise.reject(new FileProblem("ENOENT", PHOTO.file)),
    });
    await ask({ messages: [showing({ ...PHOTO, mediaType: "image/tiff" })], readImage });
    expect(server.requests.map(({ raw }) => raw.includes("cannot be shown"))).toEqual([
      false,
      true,
      true,
      true,
      true,
    ]);
  });

  test.each([
    ["length", "max-tokens"],
    ["refusal", "refusal"],
  ] as const)("a reply that ends in %s says so", async (finish, said) => {
    const { ask } = await setUp(protocol, () => ({ text: "Half", finish }));
    expect(await ask()).toMatchObject({ text: "Half", finish: said });
  });

  test("an empty reply is a reply", async () => {
    const { ask } = await setUp(protocol, () => ({}));
    expect(await ask()).toMatchObject({ text: "", calls: [], finish: "stop" });
  });

  test.each([
    ["an overload frame after half a call", halfway + sse([vendor.overloaded]), /Overloaded/],
    ["an overload frame first", sse([vendor.overloaded]), /Overloaded/],
    ["a stream that ends after half a call", halfway, /broke off/],
    ["a broken frame", `${halfway}data: {"typ\n\n`, /broke off/],
    ["an empty stream", "", /broke off/],
  ])("%s fails the attempt, which may be made again", async (_, stream, words) => {
    const { ask } = await setUp(protocol, () => ({ stream }));
    expect(await failureOf(ask())).toMatchObject({
      message: expect.stringMatching(words),
      retry: {},
    });
  });

  test.each([
    ["a refusal", { status: 400, body: vendor.overflow }],
    ["a frame", { stream: sse([vendor.overflow]) }],
  ])("an overflow in %s is told from other failures", async (_, answer) => {
    const { ask } = await setUp(protocol, () => answer);
    expect(await failureOf(ask())).toMatchObject({ overflow: true, retry: undefined });
  });

  test("a rate limit passes on the wait that it asks for, and hides the key", async () => {
    const limited = { ...refusal(`Slow down, ${KEY}`, 429), headers: { "retry-after": "7" } };
    const error = await failureOf((await setUp(protocol, () => limited)).ask());
    expect(error).toMatchObject({ retry: { afterMs: 7_000, isRateLimit: true }, overflow: false });
    expect(error.message).toContain("Slow down, [hidden]");
  });

  test("a reply in another protocol is an error, never an empty reply", async () => {
    const other = VENDORS[protocol === "google" ? "anthropic" : "google"];
    const { ask } = await setUp(protocol, () => ({
      stream: sse([...other.frames(FINE), "[DONE]"]),
    }));
    expect((await failureOf(ask())).message).toMatch(/broke off|protocol/);
  });

  test("a flood is cut off", async () => {
    const { ask } = await setUp(protocol, () => ({ text: "x".repeat(MAX_REPLY_CHARS + 1) }));
    expect((await failureOf(ask())).message).toContain("was cut off");
  });

  test("a silent stream times out, keep-alives or not", async () => {
    const { ask } = await setUp(protocol, () => ({
      stream: halfway + vendor.keepAlive,
      stays: true,
    }));
    const clock = manualClock();
    const failed = failureOf(
      ask({ clock, listener: () => void setTimeout(() => clock.advance(MAX_SILENCE_MS)) }),
    );
    expect(await failed).toMatchObject({
      message: expect.stringContaining("10 minutes"),
      retry: {},
    });
  });

  test("a stop ends a call in mid-stream, and leaves no timer", async () => {
    const { ask } = await setUp(protocol, () => ({ stream: halfway, stays: true }));
    const clock = manualClock();
    const stop = new AbortController();
    await expect(
      ask({ clock, signal: stop.signal, listener: () => stop.abort("stopped") }),
    ).rejects.toBe("stopped");
    expect(clock.timers.size).toBe(0);
  });
});

describe.each(["responses", "anthropic", "google"] as const)("the search of %s", (protocol) => {
  const found = "https://example.com/page";
  const searches = ({ body }: Received) =>
    /web_search|googleSearch/.test(JSON.stringify(body.tools));

  test("is offered only when asked for, is counted, and shows its sources", async () => {
    const { ask, server } = await setUp(protocol, () => ({ ...WORK, found }));
    const reply = await ask({}, { webSearch: true });
    expect(reply.text).toContain(found);
    expect([reply.calls.length, reply.usage.webSearches]).toEqual([2, 1]);
    await ask({ messages: [user("Go"), ...exchangeOf(reply)] }, { webSearch: true });
    expect(server.last().raw).toMatch(/sealed|web_search_call|toolResponse/);
    await ask();
    expect(server.requests.map(searches)).toEqual([true, true, false]);
  });

  test("is given up where the account may not use it", async () => {
    const { ask } = await setUp(protocol, (request) =>
      searches(request) ? refusal("Web search is not enabled") : FINE,
    );
    expect((await ask({}, { webSearch: true })).text).toBe("Fine.");
  });
});

test("a source without a title is named by its host", async () => {
  const { ask } = await setUp("google", () => ({ ...WORK, found: "https://example.com/page" }));
  const { text } = await ask({}, { webSearch: true });
  expect(text).toContain("- [example.org](<https://example.org/>)");
});

test("Anthropic gets its blocks back in their order, with the prompt marked for caching", async () => {
  const { ask, server } = await setUp("anthropic", () => WORK);
  await ask({ messages: [user("Go"), ...exchangeOf(await ask())] }, { effort: "medium" });
  const { system, messages, thinking } = server.last().body;
  expect(messages[1].content.map(({ type }: any) => type)).toEqual([
    "thinking",
    "redacted_thinking",
    "text",
    "tool_use",
    "tool_use",
  ]);
  for (const blocks of [system, messages[0].content, messages[2].content]) {
    expect(blocks.at(-1).cache_control).toEqual({ type: "ephemeral" });
  }
  expect(thinking).toEqual({ type: "enabled", budget_tokens: 8_192 });
});

test("a later Claude is given an effort in place of a budget", async () => {
  const { ask, server } = await setUp("anthropic", () => FINE);
  await ask({}, { effort: "low", model: "test/claude-opus-4-7" });
  expect(server.last().body).toMatchObject({
    thinking: { type: "adaptive" },
    output_config: { effort: "low" },
  });
});

test("Anthropic's end marker completes a reply that has no stop reason and never hangs up", async () => {
  const frames = VENDORS.anthropic.frames(FINE).toSpliced(-2, 1);
  const { ask } = await setUp("anthropic", () => ({ stream: sse(frames), stays: true }));
  expect((await ask()).text).toBe("Fine.");
});

test("a call that the limit of output cuts in half never runs", async () => {
  const frames = VENDORS.anthropic.frames({ ...WORK, finish: "length" }).toSpliced(-4, 1);
  const { ask } = await setUp("anthropic", () => ({ stream: sse(frames) }));
  expect((await ask()).calls.map(({ name }) => name)).toEqual(["look"]);
});

test("OpenAI is asked for encrypted reasoning, and for a summary unless it refuses one", async () => {
  const { ask, server } = await setUp("responses", ({ body }) =>
    body.reasoning?.summary
      ? refusal("Your organization must be verified to generate reasoning summaries.")
      : FINE,
  );
  await ask({}, { effort: "low" });
  expect(server.requests).toHaveLength(2);
  expect(server.last().body).toMatchObject({
    include: ["reasoning.encrypted_content"],
    reasoning: { effort: "low" },
  });
});

test("Google's wait is read from the body, and its malformed call is tried again", async () => {
  const answers = [
    { status: 429, body: { error: { message: "Quota", details: [{ retryDelay: "12s" }] } } },
    { stream: sse([{ candidates: [{ finishReason: "MALFORMED_FUNCTION_CALL" }] }]) },
    { stream: sse([{ promptFeedback: { blockReason: "SAFETY" } }]) },
  ];
  const { ask } = await setUp("google", () => answers.shift()!);
  expect((await failureOf(ask())).retry?.afterMs).toBe(12_000);
  expect((await failureOf(ask())).retry).toEqual({});
  expect((await ask()).finish).toBe("refusal");
});

describe("a Chat Completions endpoint", () => {
  const foreign = [
    user("Go"),
    ...exchangeOf({ calls: [{ name: "look", arguments: "{}" }] }),
    user("More"),
  ];

  test.each<[string, string, (body: any) => unknown]>([
    [
      "refuses stream_options",
      "Unrecognized request argument: stream_options",
      (body) => !body.stream_options,
    ],
    [
      "wants reasoning on another model's calls",
      "The `reasoning_content` in the thinking mode must be passed back",
      (body) => body.messages[2].reasoning_content,
    ],
    [
      "wants a signature on another model's calls",
      "Function call is missing a thought_signature",
      (body) => body.messages[2].tool_calls[0].extra_content,
    ],
    [
      "wants strict turns",
      "Unexpected role 'user' after role 'tool'",
      (body) => body.messages.at(-2).role === "assistant",
    ],
  ])("that %s is obliged at once, and from then on", async (_, complaint, isContent) => {
    const { ask, server } = await setUp("chat-completions", ({ body }) =>
      isContent(body) ? FINE : refusal(complaint),
    );
    await ask({ messages: foreign });
    await ask({ messages: foreign });
    expect(server.requests).toHaveLength(3);
  });

  test("that refuses whatever is conceded is not asked without end", async () => {
    const { ask, server } = await setUp("chat-completions", () => refusal("stream_options, image"));
    await failureOf(ask({ messages: [showing()], readImage }));
    expect(server.requests).toHaveLength(3);
  });

  test("at OpenRouter is asked to cache Claude's prompt", async () => {
    const { ask, server } = await setUp("chat-completions", () => FINE);
    await ask({ name: "openrouter" }, { model: "openrouter/anthropic/claude", effort: "low" });
    const content = [{ cache_control: { type: "ephemeral" } }];
    expect(server.last().body).toMatchObject({
      messages: [{ content }, { content }],
      prompt_cache_key: expect.any(String),
      reasoning: { effort: "low" },
    });
  });

  test.each([
    [400, "the request exceeds the available context size, try increasing it"],
    [500, "the input length exceeds the context length"],
    [400, "The decoder prompt (length 9000) is longer than the maximum model length of 8192"],
    [400, "This endpoint's maximum context length is 131072 tokens. However, you requested more"],
    [
      400,
      "Trying to keep the first 9000 tokens when context the overflows. However, the model is loaded with context length of only 4096 tokens",
    ],
    [400, "Please reduce the length of the messages or completion."],
    [429, "Request too large for gpt-5 on tokens per min (TPM): Limit 30000"],
    [413, "Payload Too Large"],
  ])("that answers %i, %j, has overflowed", async (status, words) => {
    const { ask } = await setUp("chat-completions", () => refusal(words, status));
    expect(await failureOf(ask())).toMatchObject({ overflow: true, retry: undefined });
  });
});
