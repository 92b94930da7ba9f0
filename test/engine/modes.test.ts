import { expect, test } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import { call, delegate, delegateAll, done, eventually, inTurn, startSkein } from "./harness";

const foreground = { chat: { delegation: "foreground" } } as const;

test("the chat's setting chooses the mode, which then stays with the child", async () => {
  const { chat, chats, crash } = await startSkein();
  await chat.start("A");
  await chats().update(OPERATOR, chat.id, { delegation: "foreground" });
  await chat.start("B");
  await chat.start("C", { execution: "background" });
  await crash();
  const modes = (await chat.children()).map((child) => child.execution);
  expect(modes).toEqual(["background", "foreground", "background"]);
});

test("the model cannot choose the mode", async () => {
  const { chat, model } = await startSkein();
  await chat.send("Go");
  await model.answer("chat", delegate("A", { execution: "foreground" }));
  expect((await model.next("chat")).last.content).toMatch(/Unrecognized.*execution/);
  expect(await chat.children()).toEqual([]);
});

test("foreground children hold the turn open, and the parent reacts to each result", async () => {
  const { chat, model } = await startSkein({}, foreground);
  await chat.send("Go");
  await model.answer("chat", delegateAll(["Slow", "Quick"]));
  await model.answer("chat", "Started.");
  await eventually(() => chat.texts()).toContain("Started.");
  await chat.send("Next topic", "queue");
  await model.answer("Quick", done("Quick result"));
  expect((await model.answer("chat", "One in.")).lastUser).toContain("Quick result");
  await eventually(() => chat.texts()).toContain("One in.");
  expect(await chat.state()).toMatchObject({ status: "running" });

  await chat.send("How is it going?");
  expect((await model.answer("chat", "Well.")).lastUser).toBe("How is it going?");
  await model.answer("Slow", done("Slow result"));
  const last = await model.answer("chat", "Both in.");
  expect(last.userTexts).not.toContain("Next topic");
  expect((await model.answer("chat", "Yes.")).lastUser).toBe("Next topic");
  await chat.reaches({ status: "idle", busy: false });
});

test("a foreground child opens a turn in an idle chat, with no model call", async () => {
  const { chat, model } = await startSkein({ chat: "Noted." });
  await chat.start("A", { execution: "foreground" });
  const working = await model.next("A");
  expect(await chat.state()).toMatchObject({ status: "running" });
  working.reply(done("Found"));
  await chat.reaches({ status: "idle" });
  expect(model.requests("chat")).toHaveLength(1);
});

test.each(["background", "foreground"] as const)(
  "in the %s a slow child or parent holds up no other child",
  async (delegation) => {
    const Quick = inTurn(call("list_agents"), call("list_agents"), done("Found"));
    const { chat, model } = await startSkein({ Quick }, { chat: { delegation } });
    await chat.send("Go");
    await model.answer("chat", delegateAll(["Slow", "Quick"]));
    await Promise.all([model.next("chat"), model.next("Slow")]);
    await (await chat.child("Quick")).reaches({ status: "completed" });
    expect(await chat.statuses()).toEqual(["running", "completed"]);
  },
);

test("on Stop, foreground children rest at their last stored step until the chat resumes", async () => {
  const { chat, model, engine, crash } = await startSkein({ chat: "Noted." }, foreground);
  const child = await chat.start("A");
  await model.answer("A", call("list_agents"));
  const dropped = await model.next("A");
  dropped.stream("Half");
  await child.streams("Half");
  await chat.stop();
  await dropped.closed;
  await child.reaches({ status: "paused", workingSince: null, busy: false });
  await eventually(() => engine().inUse().slots).toBe(0);

  await crash();
  expect(await child.state()).toMatchObject({ status: "paused", attempts: [] });
  await chat.resume();
  expect((await model.answer("A", done("Found"))).raw).toBe(dropped.raw);
  await chat.rests();
  expect(await chat.notices()).toHaveLength(1);
  expect(model.requests("A")).toHaveLength(3);
});

test("a pause reaches foreground grandchildren, and Resume on any of them lifts it", async () => {
  const { chat, model } = await startSkein({ A: inTurn(delegate("B"), "") }, foreground);
  const child = await chat.start("A");
  const dropped = await model.next("B");
  const grandchild = await child.child("B");
  await chat.stop();
  await dropped.closed;
  await grandchild.reaches({ status: "paused", workingSince: null });
  await child.reaches({ status: "paused", workingSince: null });
  await grandchild.resume();
  expect((await model.next("B")).raw).toBe(dropped.raw);
  expect(await chat.state()).toMatchObject({ status: "running" });
});

test("a resting foreground child can be stopped, and its notice waits for the chat", async () => {
  const { chat, model } = await startSkein({}, foreground);
  const child = await chat.start("A");
  await chat.stop();
  await child.stop();
  await child.reaches({ status: "cancelled" });
  expect(await chat.notices()).toMatchObject([{ pending: true }]);
  await chat.send("Go on");
  expect((await model.next("chat")).notices).toHaveLength(1);
});
