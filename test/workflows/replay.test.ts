import { expect, test, vi } from "vitest";
import { MAX_TURN_CRASHES } from "@/lib/domain/limits";
import { done, eventually, mentions, type Skein } from "../engine/harness";
import { answerIn, cardOf, echoes, runs, startWithWorkflows } from "./support";

const RACE = `phase("Race");
  const order = [];
  await parallel(["A", "B", "C"].map((label) => async () => {
    order.push((await ask(label)).summary);
    log(label, Date.now(), Math.random());
  }));
  return order;`;

const refuseJournal: Skein["database"]["onWrite"] = (write, sent) =>
  mentions(sent, "into journal") ? Promise.reject(new Error("The disk is full")) : write();

test.each(["crash", "restart"] as const)(
  "after a %s the script takes the same course, and only the unfinished child runs again",
  async (end) => {
    const skein = await startWithWorkflows({ chat: runs(RACE) });
    const { chat, model } = skein;
    await chat.send("Go.");
    await model.answer("C", done("c"));
    await eventually(() => cardOf(chat)).toMatchObject({ completed: 1 });
    await model.answer("A", done("a"));
    await eventually(() => cardOf(chat)).toMatchObject({ completed: 2 });
    await model.next("B");
    const before = await cardOf(chat);

    await skein[end]();
    await model.answer("B", done("b"));

    expect((await answerIn(chat)).text).toBe('["c","a","b"]');
    expect(["A", "B", "C"].map((label) => model.requests(label).length)).toEqual([1, 2, 1]);
    expect(await cardOf(chat)).toMatchObject({
      phases: [{ name: "Race", calls: 3, completed: 3 }],
      log: [...before!.log, expect.stringMatching(/^B /)],
    });
  },
);

test("a child that a person continued before it was journalled still gives its first result", async () => {
  const skein = await startWithWorkflows({ chat: runs('return ask("A");') });
  const { chat, model, database } = skein;
  database.onWrite = refuseJournal;
  await chat.send("Go.");
  await model.answer("A", done("First."));
  const child = await chat.child("A");
  await child.reaches({ status: "completed" });
  await child.send("Again.");
  await model.answer("A", done("Second."));
  await child.reaches({ result: { summary: "Second." } });

  await skein.crash();
  database.onWrite = (run) => run();
  expect((await answerIn(chat)).text).toBe('{"summary":"First."}');
});

test("waiting for a workflow costs neither a chat nor a child anything at a crash", async () => {
  const skein = await startWithWorkflows(
    { chat: runs('return ask("Parent");'), Parent: runs('return (await ask("Leaf")).summary;') },
    { limits: { maxRunning: 1 } },
  );
  const { chat, model } = skein;
  await chat.send("Go.");
  const parent = await chat.child("Parent");
  for (let crash = 0; crash < MAX_TURN_CRASHES; crash++) {
    await model.next("Leaf");
    await parent.reaches({ status: "running", activity: "Waiting for its workflow" });
    await skein.crash();
  }
  await model.answer("Leaf", done("At last."));

  expect((await answerIn(chat)).text).toBe('{"summary":"At last."}');
  expect(await parent.state()).toMatchObject({ attempts: [] });
});

test("a foreground parent that rests disposes nothing, and reads the answer when it resumes", async () => {
  const skein = await startWithWorkflows(
    { chat: "Noted.", Parent: runs('await ask("A"); return (await ask("B")).summary;'), B: echoes },
    { chat: { delegation: "foreground" } },
  );
  const parent = await skein.chat.start("Parent");
  const asked = await skein.model.next("A");
  await skein.chat.stop();
  await parent.reaches({ status: "paused" });
  asked.reply(done("a"));
  await eventually(() => cardOf(parent)).toMatchObject({ status: "completed" });

  await skein.chat.resume();
  await parent.reaches({ status: "completed", result: { summary: "B" } });
});

test("an external child's result outlives a crash before the journal, and is then stored only there", async () => {
  const run = vi.fn(async () => ({ stopReason: "completed", text: "From outside." }) as const);
  const skein = await startWithWorkflows(
    { chat: runs('return (await ask("A", { provider: "outside", model: null })).summary.length;') },
    {},
    { externalAgents: [{ name: "outside", description: "", trusted: true, run }] },
  );
  const { chat, database } = skein;
  database.onWrite = refuseJournal;
  await chat.send("Go.");
  await eventually(chat.snapshot).toMatchObject({ cards: [{ status: "completed" }] });
  await skein.crash();
  database.onWrite = (write) => write();

  expect((await answerIn(chat)).text).toBe("13");
  expect(run).toHaveBeenCalledOnce();
  expect(
    await database.select("select 1 from activations where instr(external, 'outside.')"),
  ).toEqual([]);
  await skein.restart();
  expect((await chat.snapshot()).cards).toMatchObject([{ preview: { text: "From outside." } }]);
});
