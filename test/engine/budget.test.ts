import { expect, test } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import { runs, startWithWorkflows } from "../workflows/support";
import { BROKEN, call, delegate, done, eventually, inTurn, labels, startSkein } from "./harness";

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

test("neither a restart nor an agent's message renews the budget, but Continue does", async () => {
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
  await chat.resume();
  await chat.reaches(outOf("5 model calls"));
  expect(model.requests()).toHaveLength(10);
});

/** A chat whose child has used up its budget of three calls. */
async function spentChat(scripts = {}) {
  const skein = await startWithWorkflows(
    { A: call("list_agents"), ...scripts },
    { limits: { budgetCalls: 3 } },
  );
  const child = await skein.chat.start("A");
  await skein.chat.reaches(outOf("3 model calls"));
  return { ...skein, child };
}

test("a message in a spent chat is answered, and its children stay paused", async () => {
  const { chat, child, model, crash } = await spentChat();
  await chat.send("Stop, do not continue");
  await model.next("chat");
  await crash();
  await model.answer("chat", "I will leave it.");
  await child.send("You too");
  await chat.reaches(outOf("3 model calls"));
  expect(await chat.texts()).toContain("I will leave it.");
  expect(await child.state()).toMatchObject({ status: "paused" });
  expect(model.requests("A")).toHaveLength(3);
});

test("each message in a spent chat buys three calls, which start no child", async () => {
  const { chat, model } = await spentChat({ chat: delegate("B") });
  for (const made of [3, 6]) {
    await chat.send("Go on");
    await chat.reaches(outOf("3 model calls"));
    expect(model.requests("chat")).toHaveLength(made);
  }
  expect(model.requests("chat").at(-1)!.toolAnswers.at(-1)).toMatch(/budget is spent.*Continue/);
  expect(await chat.children()).toHaveLength(1);
});

test("retrying a child does not renew a spent budget", async () => {
  const { chat, child, model } = await spentChat();
  await child.stop();
  await child.reaches({ status: "cancelled" });
  await child.resume();
  await child.reaches(outOf("3 model calls"));
  await chat.reaches(outOf("3 model calls"));
  expect(model.requests()).toHaveLength(3);
});

test("a message in a spent chat starts no workflow", async () => {
  const { chat, model } = await spentChat({ chat: runs('return ask("B");') });
  await chat.send("Go on");
  await chat.reaches(outOf("3 model calls"));
  expect(model.requests("chat").at(-1)!.toolAnswers.at(-1)).toMatch(/budget is spent/);
  expect(await chat.children()).toHaveLength(1);
});

test.each([
  ["error", BROKEN],
  ["outage", { status: 401, body: { error: { message: "Who?" } } }],
])("lifting a pause for the reason %s leaves a spent budget spent", async (reason, reply) => {
  const { chat, child, model } = await spentChat();
  await chat.send("Stop, do not continue");
  await model.answer("chat", reply);
  await chat.reaches({ pause: { reason } });
  await chat.resume();
  expect(await child.state()).toMatchObject(outOf("3 model calls"));
  await model.answer("chat", "I will leave it.");
  await chat.reaches(outOf("3 model calls"));
  expect(model.requests("A")).toHaveLength(3);

  await chat.resume();
  await eventually(() => model.requests("A")).toHaveLength(6);
});

test.each(["Retry", "Retry all"])(
  "%s does not renew a budget that its child used up",
  async (how) => {
    const { chat, model, engine } = await startSkein(
      { A: inTurn(call("list_agents"), done("Done.")) },
      { limits: { budgetCalls: 1, maxSteps: 1 } },
    );
    const child = await chat.start("A", { delivery: "caller" });
    await child.reaches({ status: "failed" });
    if (how === "Retry") await child.resume();
    else await engine().outcomes.applyBulkAction(OPERATOR, chat.id, "retry-failed");
    await child.reaches(outOf("1 model call"));
    expect(model.requests()).toHaveLength(1);
  },
);

test("a message renews a budget that is not spent", async () => {
  const { chat, model } = await startSkein({ chat: "Yes." }, { limits: { budgetCalls: 2 } });
  for (const text of ["One", "Two", "Three", "Four"]) {
    await chat.send(text);
    await chat.reaches({ status: "idle", pause: null });
  }
  expect(model.requests()).toHaveLength(4);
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
