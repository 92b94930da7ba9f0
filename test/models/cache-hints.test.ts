import { describe, expect, test, vi } from "vitest";
import { gate } from "@/e2e/support/model";
import type { Protocol } from "@/lib/domain/models";
import { MAX_SIBLING_WAIT_MS } from "@/lib/models/cache/prefix-tracker";
import { cacheRulesFor } from "@/lib/models/cache/rules";
import type { ModelMessage } from "@/lib/models/model";
import { ModelClient } from "@/lib/models/model-client";
import type { ModelTransport } from "@/lib/models/transport";
import {
  call,
  delta,
  DONE,
  failureOf,
  frame,
  manualClock,
  PROFILE,
  read,
  transport,
  user,
  type CallOptions,
} from "./support";
import { refusal, startVendor, type Answer, type Received } from "./vendors";
import { gemini, promptCache } from "./vendors/caches";

const FINE = { text: "Fine." };
const LONG = "Be careful. ".repeat(400);
const never = () => new Promise<Answer>(() => {});
/** A call that does not wait has been handed to the transport by then. */
const settled = () => new Promise((resolve) => setImmediate(resolve));

async function setUp(
  protocol: Protocol,
  model: string,
  script: (request: Received) => Answer | Promise<Answer>,
) {
  const server = await startVendor(protocol, script);
  const clock = manualClock();
  let sent = 0;
  const counting: ModelTransport = (...args) => (sent++, transport(...args));
  const client = new ModelClient({ transport: counting, clock });
  const profile = { ...PROFILE, model: `test/${model}`, system: LONG };
  const ask = (options: CallOptions = {}) =>
    call(server.baseUrl, { protocol, client, profile, ...options });
  function child(options: CallOptions = {}, shared: ModelMessage[] = []) {
    const task = user("A task");
    const reply = ask({ messages: [...shared, task], cache: { scope: "scope", task }, ...options });
    // Those that are never answered fail as the server closes.
    reply.catch(() => {});
    return reply;
  }
  return { server, clock, profile, ask, child, sent: () => sent };
}

describe("a sibling", () => {
  const WORKING = { stream: delta({ content: "Working" }), stays: true } as const;
  const claude = (script: () => Answer | Promise<Answer>) =>
    setUp("chat-completions", "claude-sonnet-4-5", script);

  test("is sent once the first one's response has begun, before it ends", async () => {
    const prefill = gate();
    const { child, sent } = await claude(() => prefill.pass().then(() => WORKING));
    for (let count = 0; count < 3; count++) void child();
    await settled();
    expect(sent()).toBe(1);
    prefill.open();
    await vi.waitFor(() => expect(sent()).toBe(3), 10_000);
  });

  test("reads Gemini's cache once the prompt is long enough for it", async () => {
    const readPrompt = promptCache("google", gemini);
    const { child, profile } = await setUp("google", "gemini-3.5-flash", async ({ body }) => ({
      ...FINE,
      input: await readPrompt(body),
    }));
    const long = { profile: { ...profile, system: LONG.repeat(4) } };
    const replies = await Promise.all([child(long), child(long), child(long)]);
    expect(replies.map(({ usage }) => (usage.cachedTokens ?? 0) > 4_096)).toEqual([
      false,
      true,
      true,
    ]);
  });

  test("waits two seconds at most, and not at all once it is stopped", async () => {
    const { child, sent, clock } = await claude(never);
    const stop = new AbortController();
    void child();
    void child();
    const stopped = child({ signal: stop.signal });
    stop.abort(new Error("Stopped"));
    await expect(stopped).rejects.toThrow("Stopped");
    clock.advance(MAX_SIBLING_WAIT_MS - 1);
    await settled();
    expect(sent()).toBe(1);
    clock.advance(1);
    await settled();
    expect(sent()).toBe(2);
  });

  test("is sent when the first one fails", async () => {
    const answers = [refusal("Down", 503)];
    const { child } = await claude(() => answers.shift() ?? FINE);
    const first = failureOf(child());
    expect(await child()).toMatchObject(FINE);
    await first;
  });

  test("does not wait for a prefix that is cached, until that has expired", async () => {
    const answers = [FINE];
    const { child, sent, clock } = await claude(() => answers.shift() ?? never());
    await child();
    for (const [laterMs, expected] of [
      [299_999, 3],
      [1, 4],
    ] as const) {
      clock.advance(laterMs);
      void child();
      void child();
      await settled();
      expect(sent()).toBe(expected);
    }
  });

  test("waits for a long opening that it shares, but not for its parent's last request", async () => {
    const answers = [FINE];
    const { ask, child, sent } = await claude(() => answers.shift() ?? never());
    await ask({ messages: [user(LONG)] });
    for (const [shared, expected] of [
      [[user(LONG), user("Today is Monday.")], 3],
      [[user(LONG + LONG)], 4],
    ] as const) {
      void child({}, [...shared]);
      void child({}, [...shared]);
      await settled();
      expect(sent()).toBe(expected);
    }
  });

  test.each([
    ["a prefix that is too short for its model", "claude-haiku-4-5"],
    ["a model whose rules are unknown", "llama"],
  ])("does not wait with %s", async (_, model) => {
    const { child, sent } = await setUp("chat-completions", model, never);
    void child();
    void child();
    await settled();
    expect(sent()).toBe(2);
  });
});

test.each([
  ["claude-opus-5-5", 512],
  ["anthropic/claude-sonnet-5.5", 512],
  ["claude-sonnet-5", 1_024],
  ["claude-sonnet-5-20260101", 1_024],
  ["claude-opus-4-8", 1_024],
  ["claude-opus-4-7", 2_048],
  ["claude-3-5-haiku", 2_048],
  ["anthropic/claude-opus-4.6", 4_096],
  ["claude-haiku-4-5-20251001", 4_096],
  ["gemini-2.5-flash", 2_048],
  ["gemini-4-argon", 4_096],
  ["gpt-4o", 1_024],
  ["openai/gpt-oss-120b", undefined],
])("the shortest prefix that %s caches has %s tokens", (model, tokens) => {
  const endpoint = {
    name: "test",
    protocol: "chat-completions",
    url: new URL("http://gateway"),
    apiKey: "",
  } as const;
  expect(cacheRulesFor(endpoint, model)?.minTokens).toBe(tokens);
});

test("a server of an unknown model gets no field about caching", async () => {
  const { child, server } = await setUp("chat-completions", "llama", () => FINE);
  await child();
  expect(server.last().raw).not.toContain("cache");
});

test.each([
  ["anthropic", "claude-sonnet-4-5", undefined],
  ["chat-completions", "claude-sonnet-4-5", undefined],
  ["chat-completions", "gpt-6", { mode: "explicit" }],
  ["responses", "gpt-6", { mode: "explicit" }],
] as const)(
  "on %s, %s is not paid to cache a prompt that is sent once",
  async (protocol, model, options) => {
    const { ask, server } = await setUp(protocol, model, () => FINE);
    await ask({ cache: null });
    expect(server.last().raw).not.toMatch(/cache_control|breakpoint/);
    expect(server.last().body.prompt_cache_options).toEqual(options);
  },
);

test.each([
  ["chat-completions", "gpt-5", "property 'prompt_cache_key' is unsupported"],
  ["chat-completions", "claude-sonnet-4-5", "Upstream error: 400"],
  ["responses", "gpt-6", "Upstream error: 400"],
  ["anthropic", "other", "cache_control: Extra inputs are not permitted"],
] as const)(
  "on %s, a server of %s that says %j gets no more hints",
  async (protocol, model, words) => {
    const { child, server } = await setUp(protocol, model, ({ raw }) =>
      raw.includes("cache") ? refusal(words) : FINE,
    );
    await child();
    await child();
    expect(server.requests.map(({ raw }) => raw.includes("cache"))).toEqual([true, false, false]);
  },
);

test("a server that has taken hints keeps getting them after it refuses something else", async () => {
  const answers = [FINE, refusal("Upstream error: 400")];
  const { child, server } = await setUp(
    "chat-completions",
    "claude-sonnet-4-5",
    () => answers.shift() ?? FINE,
  );
  await child();
  await failureOf(child());
  await child();
  expect(server.requests.map(({ raw }) => raw.includes("cache_control"))).toEqual([
    true,
    true,
    true,
  ]);
});

test.each([
  { prompt_tokens_details: { cached_tokens: 40, cache_write_tokens: 30 } },
  { prompt_tokens_details: { cached_tokens: 40, cache_creation_input_tokens: 30 } },
  { cache_read_input_tokens: 40, cache_creation_input_tokens: 30 },
])("a completion's reads and writes are found in %j", async (counts) => {
  const usage = { prompt_tokens: 100, completion_tokens: 1, ...counts };
  const reply = await read(delta({ content: "Hi" }, "stop") + frame({ usage }) + DONE);
  expect(reply.usage).toMatchObject({ inputTokens: 100, cachedTokens: 40, cacheWriteTokens: 30 });
});
