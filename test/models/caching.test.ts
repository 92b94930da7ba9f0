import { describe, expect, test, vi } from "vitest";
import type { Protocol } from "@/lib/domain/models";
import { OPERATOR } from "@/lib/domain/principal";
import { nodeClock } from "@/lib/platform/node/clock";
import { brief, labels, startSkein, tool } from "../engine/harness";
import { startVendor, type Speech } from "./vendors";
import { claude, earlierGpt, gemini, laterGpt, promptCache } from "./vendors/caches";
import type { InputCounts } from "./vendors/vendor";

vi.setConfig({ testTimeout: 60_000 });

/** However slow the machine is, no sibling gives up waiting. */
const patient = {
  ...nodeClock,
  after: (ms: number, callback: () => void) => nodeClock.after(ms * 30, callback),
};
const PRICE = { input: 4, output: 0, cachedInput: 1, cacheWrite: 5 };
const LONG = "All of this matters. ".repeat(1_000);
/** Stands for the tools that these agents lack, and makes a child's prompt about as long as it is. */
const LOOK = { ...tool("look", async () => "Seen."), description: "Looks. ".repeat(600) };
/** An automatic cache counts in steps of this many tokens. */
const STEP = 128;

const PROVIDERS: [connection: string, Protocol, model: string, typeof claude][] = [
  ["anthropic", "anthropic", "claude-sonnet-4-5", claude],
  ["direct", "responses", "gpt-5", earlierGpt],
  ["direct", "responses", "gpt-6.1-sol", laterGpt],
  ["google", "google", "gemini-3.5-flash", gemini],
  ["gateway", "chat-completions", "gpt-5", earlierGpt],
  ["gateway", "chat-completions", "gpt-5.6", laterGpt],
  ["gateway", "chat-completions", "claude-sonnet-4-5", claude],
  ["openrouter", "responses", "anthropic/claude-sonnet-4.5", claude],
];

const delegations = (names: string[], options = {}): Speech => ({
  calls: names.map((name) => ["delegate", { ...brief(name), ...options }]),
});

/** The chat gives these replies in turn, and each child finishes at once. */
async function setUp(
  [connection, protocol, model, rules]: (typeof PROVIDERS)[number],
  replies: Speech[],
) {
  const skein = await startSkein({}, { modelClock: patient, tools: [LOOK] });
  const read = promptCache(protocol, rules);
  const calls: (InputCounts & { isChild: boolean; key?: string })[] = [];
  const { baseUrl, faults } = await startVendor(protocol, async ({ body, raw }) => {
    const isChild = /(?:"(?:text|content)":"|\\n)Task \w+\./.test(raw);
    const input = await read(body);
    calls.push({ ...input, isChild, key: body.prompt_cache_key });
    if (isChild) return { calls: [["final_output", { summary: "Done." }]], input };
    return { ...(replies.shift() ?? { text: "Fine." }), input };
  });
  await skein.models().save(OPERATOR, connection, { protocol, baseUrl, model, apiKey: "key" });
  await skein.models().setOverride(OPERATOR, { model: `${connection}/${model}`, price: PRICE });
  await skein.chats().update(OPERATOR, skein.chat.id, { model: `${connection}/${model}` });
  return {
    skein,
    calls,
    children: () => calls.filter(({ isChild }) => isChild),
    turn: async (text: string) => {
      await skein.chat.send(text);
      await skein.chat.rests();
      expect(faults).toEqual([]);
    },
  };
}

describe.each(PROVIDERS)("at %s on %s, %s", (...provider) => {
  test("siblings read what the first of them wrote, unless it is too short to cache", async () => {
    const { turn, children } = await setUp(provider, [delegations(labels(4))]);
    await turn("Go");
    const [first, ...others] = children();
    expect([first!.read, others.length]).toEqual([0, 3]);
    for (const { read } of others) {
      if (provider[3] === gemini) expect(read).toBe(0);
      else expect(read).toBeGreaterThanOrEqual(1_024);
    }
  });

  test("forks read all of their parent's last request", async () => {
    const forks = delegations(labels(7), { provider: "fork" });
    const { turn, calls, children } = await setUp(provider, [forks]);
    await turn(LONG);
    expect(children()).toHaveLength(7);
    for (const { read } of children()) expect(read).toBeGreaterThan(calls[0]!.total - STEP);
  });

  test("each call of a chat reads all of the one before, and is priced for that", async () => {
    const wide: Speech = { calls: labels(25).map((path) => ["look", { path }]) };
    const { skein, turn, calls } = await setUp(provider, [
      wide,
      delegations(labels(25), { wake: "all" }),
    ]);
    await turn(LONG);
    await turn("Go on");
    const own = calls.filter(({ isChild }) => !isChild);
    expect(own.length).toBeGreaterThanOrEqual(4);
    for (const [at, { read }] of own.slice(1).entries()) {
      expect(read).toBeGreaterThan(own[at]!.total - STEP);
    }

    const sum = (field: keyof InputCounts) => own.reduce((all, call) => all + call[field], 0);
    const fresh = sum("total") - sum("read") - sum("written");
    const cost =
      fresh * PRICE.input + sum("read") * PRICE.cachedInput + sum("written") * PRICE.cacheWrite;
    expect((await skein.chat.state()).usage).toMatchObject({
      inputTokens: sum("total"),
      cachedTokens: sum("read"),
      cost: expect.closeTo(cost / 1e6, 6),
    });
  });
});

test("where a key serves 15 calls a minute, five siblings share one, also after a restart", async () => {
  const { skein, turn, children } = await setUp(PROVIDERS[1]!, [delegations(labels(15))]);
  await turn("Go");
  const keys = children().map(({ key }) => key);
  expect([...new Set(keys)].map((key) => keys.filter((one) => one === key).length)).toEqual([
    5, 5, 5,
  ]);

  await skein.restart();
  const child = await skein.chat.child("C0");
  await child.send("More");
  await skein.chat.rests();
  const { read, total } = children()[15]!;
  expect(read).toBeGreaterThan(total / 2);
});
