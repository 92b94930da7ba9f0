import { expect, test } from "vitest";
import { call, calls, connector, done, eventually, inTurn, startSkein, tool } from "./harness";

const connect = call("connect");

test("a runtime is built once for each session, and released at settlement", async () => {
  const link = connector();
  const { chat, model, engine } = await startSkein({ chat: "" }, { tools: [link.tool] });
  const [a, b] = [await chat.start("A"), await chat.start("B")];
  await model.answer("A", calls(["connect", {}], ["connect", {}]));
  await model.answer("A", connect);
  await model.answer("B", connect);
  const [last] = await Promise.all([model.next("A"), model.next("B")]);
  expect(link.counts).toEqual({ opened: 2, closed: 0 });

  last.reply(done("Found"));
  await a.reaches({ status: "completed" });
  expect(link.counts.closed).toBe(1);
  await b.stop();
  await chat.rests();
  expect(link.counts.closed).toBe(2);
  expect(engine().inUse()).toEqual({ slots: 0, runtimes: 0 });
});

test("a runtime is kept while its child rests, and built anew after a restart", async () => {
  const link = connector();
  const { chat, model, restart } = await startSkein({}, { tools: [link.tool] });
  const child = await chat.start("A", { execution: "foreground" });
  await model.answer("A", connect);
  await model.next("A");
  await chat.stop();
  await child.reaches({ status: "paused" });
  await chat.resume();
  await model.answer("A", connect);
  await model.next("A");
  expect(link.counts).toEqual({ opened: 1, closed: 0 });

  await restart();
  expect(link.counts).toEqual({ opened: 1, closed: 1 });
  await model.answer("A", connect);
  await model.next("A");
  expect(link.counts).toEqual({ opened: 2, closed: 1 });
});

test("a runtime is kept while its child waits for a person, however many chats are opened", async () => {
  const link = connector();
  const ask = call("ask_user", { question: "Go on?" });
  const { chat, newChat, engine } = await startSkein(
    { chat: "", A: inTurn(connect, ask, connect, done("Found")) },
    { tools: [link.tool] },
  );
  const child = await chat.start("A");
  await chat.reaches({ openAsks: 1, busy: false });
  await eventually(() => engine().manager.isBusy).toBe(false);
  for (let made = 0; made < 40; made++) await newChat();
  expect(engine().trees.cached(child.id)).toBeUndefined();
  await child.send("Yes.");
  await child.reaches({ status: "completed" });
  expect(link.counts).toEqual({ opened: 1, closed: 1 });
});

test("a chat's runtime goes when its turn ends", async () => {
  const link = connector();
  const { chat } = await startSkein({ chat: inTurn(connect, "Done.") }, { tools: [link.tool] });
  await chat.send("Go");
  await eventually(() => link.counts).toEqual({ opened: 1, closed: 1 });
});

test("a resource that fails to open is an error for the model, and is tried again", async () => {
  let attempts = 0;
  const flaky = tool("connect", async (_, { runtime }) => {
    await runtime.use("link", async () => {
      if (++attempts === 1) throw new Error("No route");
      return { close: async () => {} };
    });
    return "Connected.";
  });
  const { activate, model } = await startSkein(
    { A: inTurn(connect, connect, done("Found")) },
    { tools: [flaky] },
  );
  const handle = await activate("A");
  await handle.result;
  await handle.dispose();
  expect(model.requests("A").at(-1)!.toolAnswers).toEqual(["No route", "Connected."]);
});

test("a tree stays cached while a child's clock runs, so that no save goes to a dropped copy", async () => {
  let isSetUp = false;
  const { chat, newChat, engine, store, restart } = await startSkein(
    { Lead: () => (isSetUp ? "Waiting." : undefined), A: call("ask_user", { question: "Which?" }) },
    { limits: { maxRunning: 1 } },
  );
  const cached = (id: string) => engine().trees.cached(id)!;
  const lead = await chat.start("Lead");
  const asker = await lead.start("A");
  await lead.start("B");
  // As a recipe does for the runs of a sub-recipe that take turns.
  await store().writer.execute({
    sql: "update sessions set setup = ? where parent_id = ?",
    args: [JSON.stringify({ instructions: "", lane: "one" }), lead.id],
  });
  isSetUp = true;
  await restart();
  await asker.reaches({ status: "waiting" });
  await eventually(() => engine().manager.isBusy).toBe(false);
  const working = cached(lead.id);
  expect(working.activation!.workingSince).not.toBeNull();
  for (let made = 0; made < 33; made++) await newChat();
  expect(cached(lead.id) === working).toBe(true);
});
