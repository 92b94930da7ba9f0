import { expect, test } from "vitest";
import { call, done, eventually, labels, startSkein } from "./harness";

const outOf = (allowance: string) => ({
  status: "paused",
  busy: false,
  pause: { reason: "budget", message: expect.stringContaining(allowance) },
});

test("a tree makes no more calls than its budget, says why it pauses, and can continue", async () => {
  const { chat, model, engine } = await startSkein(
    { chat: "", "*": done("Found") },
    { limits: { budgetCalls: 8 } },
  );
  await Promise.all(labels(10).map((label) => chat.start(label)));
  await chat.reaches(outOf("8 model calls"));
  expect(model.requests()).toHaveLength(8);
  const paused = (await chat.children()).filter(({ status }) => status !== "completed");
  expect(paused).toMatchObject(Array(2).fill({ status: "paused" }));
  await eventually(() => engine().inUse().slots).toBe(0);

  await chat.resume();
  await chat.reaches({ status: "idle", busy: false });
  expect(model.requests("chat").at(-1)!.notices).toHaveLength(10);
});

test("a token budget shared by the whole tree halts further work", async () => {
  const costly = { ...done("Found"), usage: { inputTokens: 400, outputTokens: 100 } };
  const { chat, model } = await startSkein(
    { "*": costly },
    { limits: { budgetTokens: 1_200, maxRunning: 1 } },
  );
  await Promise.all(labels(20).map((label) => chat.start(label, { delivery: "caller" })));
  await chat.reaches(outOf("1,200 tokens"));
  expect(model.requests()).toHaveLength(3);
});

test("neither a restart nor an agent's message renews the budget, but a person's does", async () => {
  const { chat, model, restart, crash } = await startSkein(
    { A: call("send_message", { to: "parent", text: "More" }), chat: "" },
    { limits: { budgetCalls: 5 } },
  );
  await chat.start("A");
  await chat.reaches(outOf("5 model calls"));
  await restart();
  await crash();
  expect(await chat.state()).toMatchObject(outOf("5 model calls"));
  expect(model.requests()).toHaveLength(5);
  await chat.send("Go on");
  await chat.reaches(outOf("5 model calls"));
  expect(model.requests()).toHaveLength(10);
});

test("what was spent before a crash still counts after it", async () => {
  const { chat, model, crash } = await startSkein({}, { limits: { budgetCalls: 2 } });
  await chat.send("Go");
  await model.answer("chat", call("list_agents"));
  await model.next("chat");
  await crash();
  await model.answer("chat", call("list_agents"));
  await chat.reaches(outOf("2 model calls"));
});

test("one Resume is enough for a chat that is both stopped and out of budget", async () => {
  const { chat, model } = await startSkein({}, { limits: { budgetCalls: 1 } });
  await chat.send("Go");
  await model.answer("chat", call("list_agents"));
  await chat.reaches(outOf("1 model call"));
  await chat.stop();
  await chat.resume();
  await model.answer("chat", "Done.");
  await chat.reaches({ status: "idle" });
});
