import { expect, test } from "vitest";
import {
  call,
  delegate,
  delegateAll,
  done,
  inTurn,
  labels,
  problem,
  startSkein,
  type Request,
} from "./harness";

test("past the running limit children queue visibly, first come first served", async () => {
  const { chat, model } = await startSkein(
    { chat: inTurn(delegateAll(labels(5)), "") },
    { limits: { maxRunning: 2 } },
  );
  await chat.send("Go");
  const [, second] = await Promise.all([model.next("C0"), model.next("C1")]);
  expect(await chat.statuses()).toEqual(["running", "running", "queued", "queued", "queued"]);
  expect((await chat.children())[4]).toMatchObject({
    activity: expect.stringMatching(/slot/),
    workingSince: null,
  });
  await (await chat.child("C3")).stop();
  second.reply(done("Found"));
  const third = await model.next("C2");
  expect(await chat.statuses()).toEqual(["running", "completed", "running", "cancelled", "queued"]);
  third.reply(done("Found"));
  await model.next("C4");
  expect(model.requests("C3")).toEqual([]);
});

test("a woken child joins the queue at the back, and stays there across a restart", async () => {
  const { chat, model, restart } = await startSkein(
    { chat: "", A: inTurn(delegate("A1"), "") },
    { limits: { maxRunning: 1 } },
  );
  const woken = await chat.start("A");
  await model.next("A1");
  await chat.start("B");
  await woken.send("How is it going?");
  await woken.reaches({ status: "queued" });
  const [a, b] = await chat.children();
  expect(a!.queuedAt).toBeGreaterThan(b!.queuedAt);
  await restart();
  await model.answer("A1", done("Found"));
  await model.next("B");
  expect(await chat.statuses()).toEqual(["queued", "running"]);
});

test("a chat's own agent never queues behind children", async () => {
  const limits = { maxRunning: 1, maxRunningTotal: 1 };
  const { chat, model } = await startSkein({ chat: "Here I am." }, { limits });
  await Promise.all([chat.start("A"), chat.start("B")]);
  await model.next("A");
  await chat.send("Are you there?");
  await chat.reaches({ status: "idle" });
  expect(await chat.texts()).toContain("Here I am.");
  expect(await chat.statuses()).toEqual(["running", "queued"]);
});

test("a tree with a long queue takes turns with one that came later", async () => {
  const { chat, model, newChat } = await startSkein(
    { chat: "", A0: inTurn(undefined), "*": done("Found") },
    { limits: { maxRunningTotal: 1 } },
  );
  const other = await newChat();
  for (const label of labels(5, "A")) await chat.start(label);
  for (const label of labels(2, "B")) await other.start(label);
  await model.answer("A0", done("Found"));
  await Promise.all([chat.rests(), other.rests()]);
  const order = model.requests().flatMap(({ agent }) => (agent === "chat" ? [] : agent));
  expect(order).toEqual(["A0", "B0", "A1", "B1", "A2", "A3", "A4"]);
});

test("a freed slot goes to the tree that has the fewest", async () => {
  const { chat, model, newChat } = await startSkein({}, { limits: { maxRunningTotal: 4 } });
  const other = await newChat();
  for (const label of labels(8, "A")) await chat.start(label);
  for (const label of labels(3, "B")) await other.start(label);
  for (const label of ["A0", "A1", "A2"]) await model.answer(label, done("Found"));
  await Promise.all(["B0", "B1", "A4"].map(model.next));
  expect(await other.statuses()).toEqual(["running", "running", "queued"]);
});

test.each(["background", "foreground"] as const)(
  "a waiting agent holds no slot, so a %s tree finishes on a single one",
  async (delegation) => {
    function nest({ agent, called, notices }: Request) {
      if (agent.length === 3 || notices.length === 2) return done(agent);
      return called.length === 0 ? delegateAll(labels(2, agent)) : "";
    }
    const { chat, engine, database } = await startSkein(
      { chat: "", "*": nest },
      { limits: { maxRunning: 1 }, chat: { delegation } },
    );
    await Promise.all([chat.start("A"), chat.start("B")]);
    await chat.rests();
    const endings = "select stop_reason, count(*) from activations group by 1";
    expect(await database.select(endings)).toEqual([["completed", 14]]);
    expect(engine().inUse().slots).toBe(0);
  },
);

test("the depth limit comes back to the model, and to a person, as a readable error", async () => {
  const { chat, model } = await startSkein({}, { limits: { maxDepth: 2 } });
  const deepest = await (await chat.start("A")).start("B");
  await model.answer("B", delegate("C"));
  expect((await model.next("B")).last.content).toMatch(/depth limit of 2/);
  await expect(deepest.start("C")).rejects.toMatchObject(problem(409, /depth limit of 2/));
});

test("the limit on children counts the whole tree, finished ones too, across a crash", async () => {
  const { chat, model, crash } = await startSkein(
    { Old: done("Found") },
    { limits: { maxChildren: 4 } },
  );
  await (await chat.start("Old")).reaches({ status: "completed" });
  await crash();
  const child = await chat.start("A");
  await model.answer("A", delegateAll(labels(4)));
  const { toolAnswers } = await model.next("A");
  expect(toolAnswers.filter((text) => /limit of 4 children/.test(text))).toHaveLength(2);
  expect(await child.children()).toHaveLength(2);
});

test("a chat that goes round in circles is stopped at the step limit, and can go on", async () => {
  const { chat, model } = await startSkein(
    { chat: call("list_agents") },
    { limits: { maxSteps: 3 } },
  );
  await chat.send("Go");
  await chat.reaches({ status: "paused", error: expect.stringMatching(/3 model calls.*limit/) });
  expect(model.requests()).toHaveLength(3);
  await chat.resume();
  await chat.reaches({ status: "paused" });
  expect(model.requests()).toHaveLength(6);
});
