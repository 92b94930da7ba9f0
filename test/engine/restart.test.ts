import { expect, test } from "vitest";
import { CLOCK_SAVE_MS } from "@/lib/activations/work-clocks";
import {
  call,
  calls,
  connector,
  delegate,
  done,
  eventually,
  gate,
  hurried,
  inTurn,
  mentions,
  slowTool,
  startSkein,
  type Skein,
} from "./harness";

const schema = { type: "object", properties: { price: { type: "number" } }, required: ["price"] };
const CRASH = { stopReason: "interrupted", cause: "crash" };

/** Crashes in place of the first write that holds `text`. */
async function crashBefore({ database, crash }: Skein, text: string) {
  const reached = gate();
  database.onWrite = (run, sent) => (mentions(sent, text) ? reached.pass().then(run) : run());
  await reached.reached;
  database.onWrite = (run) => run();
  await crash();
  reached.open();
}

test("after a crash a child goes on from its last stored step, with no request needed", async () => {
  const { chat, model, crash } = await startSkein({ chat: "Noted." });
  const child = await chat.start("A", { schema });
  await model.answer("A", call("list_agents"));
  const lost = await model.next("A");
  lost.stream("Never stored");
  await child.streams("Never stored");
  await crash();
  expect((await model.answer("A", call("final_output", { price: 3 }))).raw).toBe(lost.raw);
  await chat.rests();
  expect(await chat.children()).toMatchObject([{ result: { price: 3 }, attempts: [CRASH] }]);
  expect(await chat.notices()).toMatchObject([{ notes: { ending: { stopReason: "completed" } } }]);
  expect(model.requests("A")).toHaveLength(3);
});

test.each([0, 2])("with %i attempts, one crash more fails the child for good", async (attempts) => {
  const { chat, model, crash } = await startSkein({}, { limits: { resumeAttempts: attempts } });
  const child = await chat.start("A");
  for (let crashes = 0; crashes <= attempts; crashes++) {
    await model.next("A");
    await crash();
  }
  expect(await child.state()).toMatchObject({
    status: "failed",
    stopReason: "interrupted",
    workingSince: null,
    attempts: Array(attempts + 1).fill(CRASH),
  });
  expect((await model.next("chat")).notices).toEqual([expect.stringContaining("interrupted")]);
});

test("a clean shutdown spends no attempt", async () => {
  const { chat, model, restart } = await startSkein({}, { limits: { resumeAttempts: 0 } });
  const child = await chat.start("A");
  const first = await model.next("A");
  await restart();
  await first.closed;
  expect((await model.answer("A", done("Found"))).raw).toBe(first.raw);
  await child.reaches({ status: "completed", attempts: [{ cause: "shutdown" }] });
});

test("only a running background child spends an attempt: not a queued, waiting or foreground one", async () => {
  const { chat, model, crash } = await startSkein(
    { Waiting: inTurn(delegate("Running"), "", done("Found")) },
    { limits: { resumeAttempts: 0, maxRunning: 2 } },
  );
  const waiting = await chat.start("Waiting");
  await waiting.reaches({ activity: expect.stringMatching(/its children/) });
  await chat.start("Foreground", { execution: "foreground" });
  await chat.start("Queued");
  await Promise.all([model.next("Running"), model.next("Foreground")]);
  await crash();
  await Promise.all([model.answer("Foreground", done("f")), model.answer("Queued", done("q"))]);
  await eventually(chat.children).toMatchObject(
    Array(3).fill({ status: "completed", attempts: [] }),
  );
  expect(await waiting.children()).toMatchObject([{ stopReason: "interrupted" }]);
});

test("a foreground child beneath a background one spends an attempt, since no turn pays for it", async () => {
  const { chat, model, crash } = await startSkein(
    { Lead: inTurn(delegate("Part"), "") },
    { chat: { delegation: "foreground" }, limits: { resumeAttempts: 0 } },
  );
  const lead = await chat.start("Lead", { execution: "background" });
  await lead.reaches({ activity: expect.stringMatching(/its children/) });
  await model.next("Part");
  expect(await chat.state()).toMatchObject({ status: "idle" });
  await crash();
  expect(await lead.children()).toMatchObject([
    { execution: "foreground", stopReason: "interrupted", attempts: [CRASH] },
  ]);
});

test("after a restart the queue keeps its order, and runs no timer", async () => {
  const { chat, model, crash } = await startSkein({}, { limits: { maxRunning: 1 } });
  for (const label of ["A", "B", "C"]) await chat.start(label);
  await model.next("A");
  await crash();
  await model.answer("A", done("Found"));
  await model.next("B");
  expect(await chat.children()).toMatchObject([
    { status: "completed", workingSince: null },
    { status: "running", workingSince: expect.any(Number) },
    { status: "queued", workingSince: null, workedMs: 0 },
  ]);
});

test("what was captured or cancelled is settled before the engine starts anything", async () => {
  const closing = gate();
  const { chat, model, crash, database } = await startSkein(
    { A: inTurn(call("connect"), done("Captured")), B: inTurn(call("connect"), undefined) },
    { tools: [connector(() => closing.pass()).tool], limits: { resumeAttempts: 0 } },
  );
  await chat.send("Go");
  await chat.start("A");
  const b = await chat.start("B");
  await Promise.all([model.next("chat"), model.next("B"), closing.reached]);
  void b.stop();
  const ended = "select stop_reason from activations where settled_at is null order by 1";
  await eventually(() => database.select(ended)).toEqual([["cancelled"], ["completed"]]);
  await crash();
  closing.open();
  expect(await chat.statuses()).toEqual(["completed", "cancelled"]);
  expect((await model.next("chat")).notices).toHaveLength(2);
  expect(model.requests("A")).toHaveLength(2);
});

test("a stored model call is not repeated: its final_output is captured after the crash", async () => {
  const skein = await startSkein({ A: done("Found") });
  await Promise.all([crashBefore(skein, "Accepted."), skein.chat.start("A")]);
  expect((await skein.model.next("chat")).notices).toEqual([expect.stringContaining("Found")]);
  expect(skein.model.requests("A")).toHaveLength(1);
});

test("a delegate call whose answer was lost starts no second child", async () => {
  const skein = await startSkein({ chat: inTurn(delegate("A"), undefined) });
  await Promise.all([crashBefore(skein, "A notice will bring"), skein.chat.send("Go")]);
  const { toolAnswers } = await skein.model.next("chat");
  expect(await skein.chat.children()).toMatchObject([{ id: JSON.parse(toolAnswers[0]!).id }]);
});

test("a send_message call whose answer was lost sends no second message", async () => {
  const sends = call("send_message", { to: "parent", text: "Progress" });
  const skein = await startSkein({ A: inTurn(sends, done("Found")), chat: "" });
  await Promise.all([crashBefore(skein, "Sent."), skein.chat.start("A")]);
  await skein.chat.rests();
  const texts = await skein.chat.texts("agent");
  expect(texts.filter((text) => text.includes("Progress"))).toHaveLength(1);
});

test.each(["crash", "restart"] as const)(
  "after a %s an open call runs again only if that is safe",
  async (ending) => {
    const [read, pay, paid] = [slowTool("read"), slowTool("pay", false), slowTool("paid", false)];
    const skein = await startSkein({}, { tools: [read.tool, pay.tool, paid.tool] });
    await skein.chat.send("Go");
    await skein.model.answer("chat", calls(["read", {}], ["pay", {}], ["paid", {}]));
    paid.open();
    await eventually(() => skein.chat.texts()).toContain("paid is done");
    await skein[ending]();
    read.open();
    expect((await skein.model.next("chat")).toolAnswers.toSorted()).toEqual([
      expect.stringMatching(/Interrupted, outcome unknown/),
      "paid is done",
      "read is done",
    ]);
    expect([read.runs, pay.runs, paid.runs]).toEqual([2, 1, 1]);
  },
);

test("a chat's turn resumes with its unread input, and is stopped after five crashes", async () => {
  const { chat, model, crash, restart } = await startSkein();
  await chat.send("Go");
  await model.next("chat");
  await chat.send("Unread");
  await restart();
  for (let crashes = 0; crashes < 5; crashes++) {
    expect((await model.next("chat")).userTexts).toEqual(["Go", "Unread"]);
    await crash();
  }
  expect(await chat.state()).toMatchObject({
    status: "paused",
    error: expect.stringMatching(/crashed 5 times/),
  });
  await chat.resume();
  await crash();
  await model.answer("chat", "Done.");
  await chat.reaches({ status: "idle" });
});

test("a finished tree reads the same after a crash, and nothing in it runs again", async () => {
  const { chat, model, crash } = await startSkein({
    A: { text: "Last words", ...done("Found") },
    B: { text: "Half", finish: "length" },
    chat: "Noted.",
  });
  await Promise.all([chat.start("A"), chat.start("B")]);
  await chat.rests();
  const read = () => Promise.all([chat.state(), chat.children(), chat.messages("all")]);
  const [before, made] = [await read(), model.requests().length];
  await crash();
  expect(await read()).toEqual(before);
  expect(model.requests()).toHaveLength(made);
});

test("a crash takes back no time at work, and the time that the server was down is not added", async () => {
  let skipped = 0;
  const clock = { ...hurried, now: () => Date.now() + skipped };
  const { chat, model, crash } = await startSkein({}, { clock, limits: { resumeAttempts: 0 } });
  const child = await chat.start("A");
  await model.next("A");
  const workedMs = async () => (await child.state()).workedMs!;
  skipped = 600_000;
  await eventually(workedMs).toBeGreaterThanOrEqual(600_000);
  const restarting = crash();
  skipped += 3_600_000;
  await restarting;
  await child.reaches({ status: "failed" });
  expect(await workedMs()).toBeGreaterThanOrEqual(600_000 + CLOCK_SAVE_MS);
  expect(await workedMs()).toBeLessThan(3_600_000);
});
