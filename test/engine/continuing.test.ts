import { expect, test } from "vitest";
import {
  BROKEN,
  call,
  connector,
  delegate,
  done,
  gate,
  inTurn,
  problem,
  startSkein,
} from "./harness";

const schema = { type: "object", properties: { price: { type: "number" } }, required: ["price"] };
const priced = call("final_output", { price: 3 });
const send = (to: string, text: string) => call("send_message", { to, text });

test("parent, child and running siblings write to each other, and each is named", async () => {
  const { chat, model } = await startSkein();
  const [a, b] = [await chat.start("A"), await chat.start("B")];
  const bWorks = await model.next("B");
  await model.answer("A", send(b.id, "From a sibling"));
  await model.answer("A", send("parent", "From a child"));
  const woken = await model.answer("chat", send(b.id, "From the parent"));
  expect(woken.lastUser).toMatch(new RegExp(`child agent ${a.id}[^]*From a child`));
  await model.next("chat");
  bWorks.reply(call("list_agents"));
  expect((await model.next("B")).userTexts.slice(1)).toEqual([
    expect.stringMatching(/sibling[^]*No person[^]*From a sibling/),
    expect.stringMatching(/parent[^]*No person[^]*From the parent/),
  ]);
});

test("an agent cannot write to itself, a grandchild or another chat", async () => {
  const { chat, model, newChat } = await startSkein();
  const grandchild = await (await chat.start("A")).start("B");
  await chat.send("Go");
  for (const to of ["parent", chat.id, grandchild.id, (await newChat()).id]) {
    await model.answer("chat", send(to, "Hello"));
  }
  expect((await model.next("chat")).toolAnswers).toEqual(
    Array(4).fill(expect.stringMatching(/not a parent, child or sibling/)),
  );
});

test("a parent continues a finished child, which remembers, and hears of it again", async () => {
  const { chat, model } = await startSkein();
  const child = await chat.start("A");
  await model.answer("A", done("Which currency?"));
  await model.answer("chat", send(child.id, "Euros"));
  await model.answer("chat", "");
  const { raw, lastUser } = await model.answer("A", done("Three euros"));
  expect(raw).toMatch(/Task A\..*Which currency\?/);
  expect(lastUser).toContain("Euros");
  expect((await model.next("chat")).lastUser).toContain("Three euros");
  const delivered = (await chat.notices()).map(({ notes }) => notes.delivered!.activationId);
  expect(new Set(delivered).size).toBe(2);
  expect(await chat.children()).toMatchObject([{ result: { summary: "Three euros" } }]);
});

test("a sibling cannot continue a finished child", async () => {
  const { chat, model } = await startSkein({ A: done("Found") });
  const child = await chat.start("A");
  await child.reaches({ status: "completed" });
  await chat.start("B");
  await model.answer("B", send(child.id, "More"));
  expect((await model.next("B")).last.content).toMatch(/has finished/);
  expect(await child.state()).toMatchObject({ status: "completed", activationNumber: 1 });
});

test.each(["at once", "after a crash"])(
  "a continuation %s has the default schema",
  async (when) => {
    const { chat, model, crash } = await startSkein({ A: inTurn(priced, undefined) });
    const child = await chat.start("A", { schema });
    await child.reaches({ result: { price: 3 } });
    if (when === "after a crash") await crash();
    await child.send("Explain");
    expect(await child.state()).toMatchObject({ busy: true, result: null, stopReason: null });
    const { body } = await model.answer("A", done("Because"));
    expect(body.tools!.at(-1)!.function.parameters).toMatchObject({ required: ["summary"] });
    await child.reaches({ status: "completed", result: { summary: "Because" } });
  },
);

test("a continuation that fails reports nothing of the activation before it", async () => {
  const { chat } = await startSkein({ A: inTurn({ text: "Old", ...done("Old") }, BROKEN) });
  const child = await chat.start("A");
  await child.reaches({ status: "completed" });
  await child.send("Again");
  await child.reaches({ status: "failed", result: null });
  expect((await chat.notices())[1]!.text).not.toContain("Old");
});

test("a message between capture and settlement opens the next activation", async () => {
  const closing = gate();
  const { chat, model } = await startSkein(
    { A: inTurn(call("connect"), done("First"), undefined) },
    { tools: [connector(() => closing.pass()).tool] },
  );
  const child = await chat.start("A");
  await closing.reached;
  const sent = child.send("One more thing");
  await chat.send("A write that comes after it", "quiet");
  closing.open();
  await sent;
  expect((await model.answer("A", done("Second"))).lastUser).toBe("One more thing");
  await child.reaches({ status: "completed", activationNumber: 2 });
  expect((await chat.notices()).map(({ text }) => text)).toEqual([
    expect.stringContaining("First"),
    expect.stringContaining("Second"),
  ]);
});

test.each([1, 2, 3])(
  "a message that races write %i of a child's ending is read once",
  async (nth) => {
    const { chat, model, database } = await startSkein({ A: inTurn(undefined, done("Second")) });
    await chat.stop();
    const child = await chat.start("A");
    const working = await model.next("A");
    const storing = gate();
    let writes = 0;
    database.onWrite = (run) => (++writes === nth ? storing.pass().then(run) : run());
    working.reply(done("First"));
    await storing.reached;
    const sent = child.send("One more thing");
    storing.open();
    await sent;
    await child.reaches({ status: "completed", result: { summary: "Second" } });
    expect(model.requests("A").at(-1)!.userTexts.slice(1)).toEqual(["One more thing"]);
    expect(await chat.notices()).toHaveLength((await child.state()).activationNumber!);
  },
);

test("a person's continuation is the root's: the parent neither waits for it nor is reopened", async () => {
  const { chat, model } = await startSkein({ chat: "Noted.", B: inTurn(done("First"), undefined) });
  const parent = await chat.start("A");
  await model.answer("A", delegate("B"));
  const waiting = await model.next("A");
  const child = await parent.child("B");
  await child.reaches({ status: "completed" });
  await child.send("Go on");
  waiting.reply("");
  await model.answer("A", done("Without it"));
  await parent.reaches({ status: "completed", busy: true });

  await model.answer("B", done("Second"));
  await chat.rests();
  expect(await parent.state()).toMatchObject({ status: "completed", activationNumber: 1 });
  expect(await parent.notices()).toMatchObject([{ pending: false }, { pending: true }]);
  await parent.send("Anything new?");
  expect((await model.next("A")).notices[1]).toContain("Second");
});

test("Stop all reaches a person's continuation beneath a finished parent", async () => {
  const { chat, model } = await startSkein({ "*": done("Found"), B: inTurn(done("b"), undefined) });
  const parent = await chat.start("A");
  await parent.reaches({ status: "completed" });
  const child = await parent.start("B");
  await child.reaches({ status: "completed" });
  await child.send("Go on");
  await model.next("B");
  await chat.stop("tree");
  await child.reaches({ status: "cancelled" });
});

test("continuing a caller's child leaves a notice that waits quietly", async () => {
  const { chat, model } = await startSkein({ A: inTurn(done("First"), done("Second")) });
  const child = await chat.start("A", { delivery: "caller" });
  await child.reaches({ status: "completed" });
  await child.send("Go on");
  await child.reaches({ result: { summary: "Second" } });
  expect(await chat.state()).toMatchObject({ status: "idle", busy: false });
  await chat.send("Anything new?");
  expect((await model.next("chat")).notices).toEqual([expect.stringContaining("Second")]);
});

test("Retry of a failed child keeps its schema, also after a crash", async () => {
  const { chat, model, crash } = await startSkein({ A: inTurn(BROKEN, priced) });
  const child = await chat.start("A", { schema });
  await child.reaches({ status: "failed" });
  await crash();
  await child.resume();
  await child.reaches({ status: "completed", error: null, result: { price: 3 } });
  expect(model.requests("A")[1]!.body.tools!.at(-1)!.function.parameters).toEqual(schema);
  expect(await chat.notices()).toHaveLength(2);
  await expect(child.resume()).rejects.toMatchObject(problem(409, /completed/));
});

test("input that a cancelled child never read is kept for its retry", async () => {
  const { chat, model } = await startSkein();
  const child = await chat.start("A");
  await model.next("A");
  await child.send("Use euros");
  await child.stop();
  await Promise.all([child.resume(), child.resume()]);
  expect((await model.next("A")).userTexts).toContain("Use euros");
  expect(await child.state()).toMatchObject({ activationNumber: 2 });
});
