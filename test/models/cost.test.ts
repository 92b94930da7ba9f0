import { calcPrice } from "@pydantic/genai-prices";
import fc from "fast-check";
import { expect, test } from "vitest";
import { OPERATOR, type Person } from "@/lib/domain/principal";
import { computeCost, PriceList } from "@/lib/models/price-list";
import { nodeClock } from "@/lib/platform/node/clock";
import { loadPriceList } from "@/lib/platform/node/price-list";
import { UsageReports } from "@/lib/services/usage-reports";
import { delegate, done, inTurn, problem, startSkein, type Skein } from "../engine/harness";
import { addPerson } from "../engine/harness/team";

const MEMBER: Person = {
  kind: "person",
  id: "member",
  name: "Member",
  role: "member",
  isFirstAdmin: false,
};
const MILLION = { inputTokens: 1_000_000, outputTokens: 0 };

const charge = (skein: Skein, model: string, input: number) =>
  skein.models().setOverride(OPERATOR, { model, price: { input, output: 0 } });
const report = (skein: Skein, days = 7) =>
  new UsageReports(skein.store().database, nodeClock).read(OPERATOR, days);

test.each([
  ["openai", "gpt-5"],
  ["anthropic", "claude-sonnet-4-5"],
  ["google", "gemini-2.5-pro"],
])(
  "%s/%s costs what the price list's own arithmetic says, tiers and caching included",
  (name, id) => {
    const { rates } = new PriceList(loadPriceList, nodeClock).find(
      { name, baseUrl: "http://proxy" },
      id,
    )!;
    const count = fc.nat(150_000);
    const property = fc.property(
      count,
      count,
      count,
      count,
      (fresh, cachedTokens, cacheWriteTokens, outputTokens) => {
        const inputTokens = fresh + cachedTokens + cacheWriteTokens;
        const usage = {
          input_tokens: inputTokens,
          cache_read_tokens: cachedTokens,
          cache_write_tokens: cacheWriteTokens,
          output_tokens: outputTokens,
        };
        const cost = computeCost(rates, {
          inputTokens,
          cachedTokens,
          cacheWriteTokens,
          outputTokens,
        });
        expect(cost).toBeCloseTo(calcPrice(usage, id, { providerId: name })!.total_price, 8);
      },
    );
    fc.assert(property, { seed: 1 });
  },
);

test("a seller is known by its address, and a local model never borrows a hosted one's price", () => {
  const list = new PriceList(loadPriceList, nodeClock);
  expect(
    list.find({ name: "mine", baseUrl: "https://api.deepseek.com/v1" }, "deepseek-chat"),
  ).toBeDefined();
  expect(
    list.find({ name: "ollama", baseUrl: "http://localhost:11434/v1" }, "deepseek-r1:8b"),
  ).toBeUndefined();
});

test("an admin's price and context win over the list, outlast a restart, and can be removed", async () => {
  const skein = await startSkein();
  const model = "openai/gpt-5";
  const facts = () => [skein.models().costOf(model, MILLION), skein.models().contextTokens(model)];
  const listed = facts();
  expect(listed).toEqual([expect.any(Number), 400_000]);
  await skein
    .models()
    .setOverride(OPERATOR, { model, price: { input: 7, output: 9 }, contextTokens: 9_000 });
  await skein.restart();
  expect(facts()).toEqual([7, 9_000]);
  await skein.models().setOverride(OPERATOR, { model });
  expect(facts()).toEqual(listed);
  await expect(skein.models().setOverride(MEMBER, { model })).rejects.toMatchObject(
    problem(403, /admin/),
  );
});

test("each child is priced by its own model, and one unknown price makes the total unknown", async () => {
  const skein = await startSkein({ chat: "Noted.", "*": { ...done("Found"), usage: MILLION } });
  await charge(skein, "openai/mock", 0);
  await charge(skein, "openai/dear", 3);
  const dear = await skein.chat.start("A", { model: "openai/dear" });
  await skein.chat.rests();
  expect(await skein.chat.state()).toMatchObject({ usage: { cost: 0 }, treeUsage: { cost: 3 } });
  const reply = (await dear.messages()).find(({ role }) => role === "assistant");
  expect(reply?.usage).toMatchObject({ model: "openai/dear", cost: 3 });

  await skein.chat.start("B", { model: "openai/unlisted" });
  await skein.chat.rests();
  expect((await skein.chat.children()).map(({ usage }) => usage.cost)).toEqual([3, null]);
  expect((await skein.chat.state()).treeUsage).toMatchObject({
    cost: null,
    knownCost: 3,
    unpricedCalls: 1,
  });
});

test("the money budget pauses the tree, says why, and is renewed by a person", async () => {
  const chat = inTurn({ ...delegate("A"), usage: MILLION }, "Noted.");
  const skein = await startSkein({ chat, A: done("Found") }, { limits: { budgetUsd: 0.5 } });
  await charge(skein, "openai/mock", 0.6);
  await skein.chat.send("Go");
  await skein.chat.reaches({
    busy: false,
    pause: { reason: "budget", message: expect.stringContaining("$0.5") },
  });
  expect(skein.model.requests()).toHaveLength(1);
  await skein.chat.resume();
  await (await skein.chat.child("A")).reaches({ status: "completed" });
});

test("a call that is stopped part-way is charged by an estimate", async () => {
  const { chat, model } = await startSkein();
  await chat.send("Go");
  (await model.next("chat")).stream("Twelve chars");
  await chat.streams("Twelve chars");
  expect((await chat.stop()).usage).toMatchObject({ calls: 1, estimatedCalls: 1, outputTokens: 3 });
});

test("an attempt that is cut after some tokens is charged, and a refused one is not", async () => {
  const skein = await startSkein();
  const { chat, model } = skein;
  await charge(skein, "openai/mock", 2);
  await chat.send("Go");
  const first = await model.next("chat");
  first.stream("Twelve chars");
  await chat.streams("Twelve chars");
  first.stream({ cut: true });
  await model.answer("chat", { status: 500 });
  await model.answer("chat", { text: "Whole", usage: MILLION });
  await chat.rests();
  const { usage } = await chat.state();
  expect(usage).toMatchObject({ calls: 1, estimatedCalls: 1 });
  expect(usage.cost).toBeGreaterThan(2);
  expect((await report(skein)).total).toEqual(usage);
});

test("the team's usage outlives a chat, tells nothing of it, and is only for admins", async () => {
  const skein = await startSkein({ chat: { text: "Secret reply", usage: MILLION } });
  await charge(skein, "openai/mock", 2);
  for (const chat of [
    skein.chat,
    await skein.newChat({ title: "Secret title", model: "openai/unlisted" }, MEMBER),
  ]) {
    await chat.send("Secret message");
    await chat.rests();
    await skein.chats().remove(OPERATOR, chat.id);
  }
  const usage = await report(skein);
  expect(usage).toMatchObject({
    total: { calls: 2, cost: null, knownCost: 2 },
    people: [
      { name: "Operator", usage: { cost: 2 } },
      { id: "member", usage: { cost: null } },
    ],
    models: [{ model: "openai/mock" }, { model: "openai/unlisted" }],
  });
  expect(usage.days).toHaveLength(7);
  expect(JSON.stringify(usage)).not.toMatch(new RegExp(`Secret|${skein.chat.id}`));
  const reports = new UsageReports(skein.store().database, nodeClock);
  await expect(reports.read(MEMBER, 7)).rejects.toMatchObject(problem(403, /admin/));
});

test("the costliest chats come first, and only their readers learn which they are", async () => {
  const skein = await startSkein({
    chat: { text: "Yes.", usage: MILLION },
    A: { ...done("Found"), usage: MILLION },
  });
  await charge(skein, "openai/mock", 2);
  const [admin, ada] = [await addPerson(skein, "Ben", "admin"), await addPerson(skein, "Ada")];
  const own = await skein.newChat({ title: "Mine" }, admin);
  const secret = await skein.newChat({ title: "Secret title" }, ada);
  await own.send("Go");
  await secret.start("A");
  await Promise.all([own.rests(), secret.rests()]);
  const usage = await skein.engine().usage.read(admin, 7);
  expect(usage.chats).toMatchObject([
    { chat: null, ownerName: "Ada", usage: { cost: 4 } },
    { chat: { id: own.id, title: "Mine" }, ownerName: "Ben", usage: { cost: 2 } },
  ]);
  expect(JSON.stringify(usage)).not.toMatch(new RegExp(`Secret|${secret.id}`));
});

test("what the cache saved is net of the premium for writing to it", async () => {
  const skein = await startSkein();
  const price = { input: 4, output: 20, cachedInput: 0.4, cacheWrite: 5 };
  await skein.models().setOverride(OPERATOR, { model: "openai/mock", price });
  const savings = [];
  for (const cache of [{ cache_write_tokens: 1e6 }, { cached_tokens: 1e6 }]) {
    await skein.chat.send("Go");
    await skein.model.answer("chat", { text: "Yes.", usage: { ...MILLION, cache } });
    await skein.chat.rests();
    savings.push((await skein.chat.state()).treeUsage.cacheSavings);
  }
  expect(savings).toEqual([-1, 2.6]);
  expect((await report(skein)).total).toMatchObject({ cost: 5.4, cacheSavings: 2.6 });
});
