import { expect, test } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import { MAX_SCRIPTS_IN_MEMORY } from "@/lib/domain/workflows";
import {
  BROKEN,
  call,
  connector,
  done,
  eventually,
  expectEdgeLimits,
  gate,
  inTurn,
  labels,
  problem,
} from "../engine/harness";
import { parameter, reader, yamlOf } from "../recipes/support";
import { answerIn, cardOf, echoes, runs, startWithWorkflows } from "./support";

const PARALLEL = "return parallel(args.labels.map((label) => () => ask(label)));";

test("many children cost the parent one tool result and no notice", async () => {
  const names = labels(120);
  const skein = await startWithWorkflows({ chat: runs(PARALLEL, { labels: names }), "*": echoes });
  await skein.chat.send("Go.");

  expect(JSON.parse((await answerIn(skein.chat)).text)).toEqual(
    names.map((summary) => ({ summary })),
  );
  expect(await skein.chat.notices()).toEqual([]);
  expect(skein.model.requests("chat")).toHaveLength(2);
  expect(await cardOf(skein.chat)).toMatchObject({
    status: "completed",
    calls: 120,
    completed: 120,
  });
  const journalWrites = skein.database.batches
    .flat()
    .filter(({ sql }) => sql.includes("into journal"));
  expect(journalWrites.length).toBeLessThan(names.length);
  expectEdgeLimits(skein);

  await skein.chats().remove(OPERATOR, skein.chat.id);
  expect(
    await skein.database.select("select 1 from journal union select 1 from workflows"),
  ).toEqual([]);
});

test("a failed child sinks neither parallel nor pipeline, and the script sees which and why", async () => {
  const script = `return {
    parallel: await parallel([() => ask("A"), () => ask("Bad"), () => ask("B", { colour: 1 })]),
    pipeline: await pipeline(["Bad", "C"], (label) => ask(label), (first, item, at) => ask(first.summary + item + at)),
  };`;
  const skein = await startWithWorkflows({ chat: runs(script), Bad: BROKEN, "*": echoes });
  await skein.chat.send("Go.");

  const bad = {
    failed: true,
    label: "Bad",
    stopReason: "error",
    error: expect.stringContaining("broken"),
  };
  expect(JSON.parse((await answerIn(skein.chat)).text)).toMatchObject({
    parallel: [
      { summary: "A" },
      bad,
      { failed: true, id: null, error: expect.stringContaining("colour") },
    ],
    pipeline: [bad, { summary: "CC1" }],
  });
  expect(await cardOf(skein.chat)).toMatchObject({ calls: 6, completed: 3, failed: 3 });
});

test("a result carries its count of rejected attempts, and running out of them is a failure", async () => {
  const script = `const schema = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };
    const [filler, never] = await parallel([() => ask("Filler", { schema }), () => ask("Never", { schema })]);
    return [filler, filler.rejectedResults, never.failed, never.rejectedResults];`;
  const wrong = call("final_output", { n: "many" });
  const Filler = inTurn(wrong, wrong, wrong, wrong, call("final_output", { n: 0 }));
  const skein = await startWithWorkflows({ chat: runs(script), Filler, Never: wrong });
  await skein.chat.send("Go.");

  expect((await answerIn(skein.chat)).text).toBe('[{"n":0},4,true,5]');
  expect(await skein.chat.children()).toMatchObject([
    { status: "completed", rejectedResults: 4 },
    { status: "failed", rejectedResults: 5 },
  ]);
});

test.each([
  ["returns", 'ask("Slow"); await ask("A"); return "Early.";', /^Early\.$/],
  [
    "throws",
    'ask("Slow");\nawait ask("Bad");',
    /"Bad" did not complete.*broken.*\nCalled from line 2/s,
  ],
])("a script that %s leaves no child at work", async (_, script, answer) => {
  const skein = await startWithWorkflows({ chat: runs(script), A: echoes, Bad: BROKEN });
  await skein.chat.send("Go.");

  expect((await answerIn(skein.chat)).text).toMatch(answer);
  expect((await skein.chat.statuses())[0]).toBe("cancelled");
  expect(skein.engine().inUse()).toEqual({ slots: 0, runtimes: 0 });
});

test("agent() can run a recipe, which stands in for the task", async () => {
  const script = 'return agent("", { recipe: "Helper", parameters: { who: "A" } });';
  const skein = await startWithWorkflows(
    { chat: runs(script), A: echoes },
    {},
    { recipeReader: reader },
  );
  const source = yamlOf({ prompt: "Task {{ who }}.", parameters: [parameter("who")] });
  await skein.engine().recipes.add(OPERATOR, { name: "helper.yaml", source });
  await skein.chat.send("Go.");
  expect((await answerIn(skein.chat)).text).toBe('{"summary":"A"}');
});

test("a long answer is stored whole, and the model gets its opening", async () => {
  const skein = await startWithWorkflows({ chat: runs('return "x".repeat(50000);') });
  await skein.chat.send("Go.");
  expect((await answerIn(skein.chat)).text).toContain("Shortened at 20000 of 50000");
});

test("messages wait for the workflow, and Stop cancels its children but no others", async () => {
  const skein = await startWithWorkflows({
    chat: runs(PARALLEL, { labels: ["A", "B"] }),
    A: echoes,
  });
  const { chat } = skein;
  await chat.start("Other");
  await chat.send("Go.");
  await eventually(() => cardOf(chat)).toMatchObject({ completed: 1 });
  await chat.send("And this.");
  expect((await chat.messages()).at(-1)).toMatchObject({ text: "And this.", pending: true });
  expect(await chat.state()).toMatchObject({ status: "running", busy: true });

  await chat.stop();
  await skein.crash();
  await eventually(chat.statuses).toEqual(["running", "completed", "cancelled"]);
  expect(await cardOf(chat)).toMatchObject({ status: "cancelled", error: "Stopped by Operator." });
  await chat.resume();
  await eventually(chat.texts).toContain("Done.");
  expect(await chat.children()).toHaveLength(3);
});

test("a stopped workflow is called interrupted, even while its children are still stopping", async () => {
  const closing = gate();
  const skein = await startWithWorkflows(
    { chat: runs('return ask("A");'), A: inTurn(call("connect"), undefined) },
    { tools: [connector(() => closing.pass()).tool] },
  );
  await skein.chat.send("Go.");
  await skein.model.next("A");
  await skein.chat.stop();
  await skein.chat.resume();
  await eventually(skein.chat.texts).toContain("Done.");
  closing.open();
  expect((await answerIn(skein.chat)).text).toMatch(/^Interrupted/);
});

test("workflows nest with one slot, and with more scripts than fit in memory", async () => {
  const parents = labels(MAX_SCRIPTS_IN_MEMORY + 2, "P");
  const inner = runs('log("Once"); await ask("Leaf"); return (await ask("Leaf")).summary;');
  const skein = await startWithWorkflows(
    { chat: runs(PARALLEL, { labels: parents }), Leaf: echoes, "*": inner },
    { limits: { maxRunning: 1 } },
  );
  await skein.chat.send("Go.");

  expect(JSON.parse((await answerIn(skein.chat)).text)).toEqual(
    parents.map(() => ({ summary: "Leaf" })),
  );
  expect(skein.model.requests("Leaf")).toHaveLength(parents.length * 2);
  expect(await cardOf(await skein.chat.child("P0"))).toMatchObject({ log: ["Once"], calls: 2 });
});

test("the tree's budget halts a workflow's children and says why, until a person resumes", async () => {
  const names = labels(20);
  const skein = await startWithWorkflows(
    {
      chat: runs(PARALLEL, { labels: names }),
      "*": () => ({ ...done("Big."), usage: { inputTokens: 10_000, outputTokens: 0 } }),
    },
    { limits: { maxRunning: 1, budgetTokens: 150_000 } },
  );
  await skein.chat.send("Go.");
  const pause = { reason: "budget", message: expect.stringContaining("150,000 tokens") };
  await skein.chat.reaches({ status: "paused", busy: false, pause });
  expect(skein.model.requests().length).toBeLessThan(names.length);

  await skein.chat.resume();
  expect(JSON.parse((await answerIn(skein.chat)).text)).toHaveLength(names.length);
});

test("a chat is not busy while its workflow's only child waits for a person", async () => {
  const A = inTurn(call("ask_user", { question: "Which?" }), done("That one."));
  const skein = await startWithWorkflows({ chat: runs('return ask("A");'), A });
  const { chat } = skein;
  await chat.send("Go.");
  await chat.reaches({ status: "waiting", busy: false });

  const [ask] = (await chat.state()).asks;
  await skein
    .engine()
    .approvals.answer(OPERATOR, chat.id, ask!.id, { allow: true, text: "B", reach: "once" });
  expect((await answerIn(chat)).text).toBe('{"summary":"That one."}');
});

test("a saved workflow starts with no model call, and its result reaches the chat", async () => {
  const skein = await startWithWorkflows({ chat: "Here it is." });
  const saved = skein.engine().savedWorkflows;
  const script = 'return agent("Task " + args.who + ".");';
  const { id } = await saved.save(OPERATOR, { name: "Ask one", script, args: { who: "A" } });
  const { entries } = await skein.engine().audit.read(OPERATOR, { limit: 1 });
  expect(entries).toMatchObject([{ action: "workflow.added", subject: "Ask one" }]);
  const chat = skein.session((await saved.run(OPERATOR, id, { args: { who: "B" } })).sessionId);

  const asked = await skein.model.next("B");
  expect(skein.model.requests("chat")).toEqual([]);
  asked.reply(done("From B."));
  expect((await answerIn(chat)).text).toBe('{"summary":"From B."}');
  expect((await chat.texts()).at(-1)).toBe("Here it is.");

  await saved.run(OPERATOR, id, { sessionId: chat.id });
  await skein.model.answer("A", done("From A."));
  expect((await answerIn(chat)).text).toBe('{"summary":"From A."}');
  const [child] = await chat.children();
  await expect(saved.run(OPERATOR, id, { sessionId: child!.id })).rejects.toMatchObject(
    problem(409, /in a chat/),
  );
});
