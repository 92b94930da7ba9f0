import { expect, test } from "vitest";
import {
  brief,
  BROKEN,
  call,
  calls,
  delegate,
  delegateAll,
  done,
  eventually,
  gate,
  inTurn,
  slowTool,
  startSkein,
  tool,
} from "./harness";

test("Stop ends the turn, hangs up, keeps the partial text and runs none of its calls", async () => {
  const { chat, model } = await startSkein();
  await chat.send("Go");
  const speaking = await model.next("chat");
  speaking.stream({ text: "Half a", ...delegate("A") });
  await chat.streams("Half a");
  expect(await chat.stop()).toMatchObject({ status: "paused", busy: false });
  expect(await chat.texts()).toEqual(["Go", "Half a"]);
  await speaking.closed;

  await chat.resume();
  const { messages } = await model.answer("chat", " thought.");
  expect(messages.at(-2)).toEqual({ role: "assistant", content: "Half a" });
  await chat.reaches({ status: "idle" });
  expect(await chat.children()).toEqual([]);
});

test("a message sent in the same moment as Stop is answered", async () => {
  const { chat, model } = await startSkein();
  await chat.send("Go");
  (await model.next("chat")).stream("Half");
  await chat.streams("Half");
  await Promise.all([chat.stop(), chat.send("Do this instead")]);
  await model.answer("chat", "Done.");
  await chat.reaches({ status: "idle" });
  expect(await chat.texts()).toEqual(["Go", "Half", "Do this instead", "Done."]);
});

test("a tool that Stop interrupts is answered so, and is not run again", async () => {
  const slow = slowTool("slow");
  const { chat, model } = await startSkein({}, { tools: [slow.tool] });
  await chat.send("Go");
  await model.answer("chat", call("slow"));
  await slow.reached;
  await chat.stop();
  await chat.send("Something else");
  expect((await model.next("chat")).toolAnswers).toEqual([expect.stringMatching(/Interrupted/)]);
  expect(slow.runs).toBe(1);
});

test("after Stop, background children go on, and their notices wake nobody, even after a crash", async () => {
  const { chat, model, crash } = await startSkein();
  await Promise.all([chat.start("A"), chat.start("B")]);
  expect(await chat.stop()).toMatchObject({ status: "paused", busy: true });
  await model.answer("A", call("send_message", { to: "parent", text: "Progress" }));
  await model.answer("A", done("Before"));
  await (await chat.child("A")).reaches({ status: "completed" });
  await crash();
  await model.answer("B", done("After"));
  await chat.reaches({ status: "paused", busy: false });
  await chat.send("An aside", "quiet");
  expect(await chat.state()).toMatchObject({ status: "paused" });
  expect(model.requests("chat")).toEqual([]);

  await chat.send("Go on");
  const { notices, lastUser } = await model.next("chat");
  expect(notices).toEqual([expect.stringContaining("Before"), expect.stringContaining("After")]);
  expect(lastUser).toBe("Go on");
});

test("a failed turn stops the chat with its error, until a person retries", async () => {
  const { chat, model } = await startSkein({ chat: inTurn(BROKEN, "Noted."), A: done("Found") });
  await chat.send("Go");
  await chat.reaches({ status: "paused", error: expect.stringContaining("The model is broken") });
  await (await chat.start("A")).reaches({ status: "completed" });
  expect(await chat.state()).toMatchObject({ status: "paused", busy: false });
  await chat.resume();
  await chat.reaches({ status: "idle", error: null });
  expect(model.requests("chat").map(({ notices }) => notices.length)).toEqual([0, 1]);
});

test("Stop ends the wait before a retry", async () => {
  const limited = { status: 429, headers: { "retry-after": "50" } };
  const { chat, model } = await startSkein({ chat: limited });
  await chat.send("Go");
  await eventually(async () => (await chat.snapshot()).draft?.activity).toMatch(/again in 50 s/);
  expect(await chat.stop()).toMatchObject({ status: "paused", error: null });
  expect((await chat.snapshot()).draft).toBeNull();
  expect(model.requests()).toHaveLength(1);
});

test("Stop all cancels running, waiting and queued descendants, marking them in one batch", async () => {
  const { chat, model, database, engine } = await startSkein(
    { A: inTurn(delegateAll(["B", "C"]), "") },
    { limits: { maxRunning: 1 } },
  );
  const child = await chat.start("A");
  const running = await model.next("B");
  const unmarked = "select count(*) from activations where stop_reason is null";
  const counts = new Set<unknown>();
  database.onWrite = (run) =>
    run().finally(async () => counts.add((await database.select(unmarked))[0]![0]));
  await chat.stop("tree");
  await Promise.all([chat.rests(), running.closed]);
  expect([...counts].filter((count) => count !== 3)).toEqual([0]);
  expect([...(await chat.statuses()), ...(await child.statuses())]).toEqual(
    Array(3).fill("cancelled"),
  );
  expect([...model.requests("chat"), ...model.requests("C")]).toEqual([]);
  await eventually(() => engine().inUse()).toEqual({ slots: 0, runtimes: 0 });
});

test("beneath the mark of Stop all, a tool still running can start or reopen no child", async () => {
  const late = gate();
  let attempts: PromiseSettledResult<unknown>[] = [];
  const stubborn = tool("stubborn", async (_, { agent }) => {
    await late.pass();
    const { manager } = skein.engine();
    attempts = await Promise.allSettled([
      manager.startActivation({ parentId: agent.id, ...brief("Late") }),
      manager.sendFromAgent(
        agent.children[0]!,
        agent,
        { id: "late", text: "Again" },
        new AbortController().signal,
      ),
    ]);
    return "Tried.";
  });
  const skein = await startSkein({ B: done("Found") }, { tools: [stubborn] });
  const child = await skein.chat.start("A");
  await (await child.start("B")).reaches({ status: "completed" });
  await skein.model.answer("A", call("stubborn"));
  await late.reached;
  await skein.chat.stop("tree");
  late.open();
  await skein.chat.rests();
  expect(attempts).toMatchObject([{ reason: { status: 409 } }, { reason: { status: 409 } }]);
  expect(await child.children()).toMatchObject([{ status: "completed", activationNumber: 1 }]);
});

test("stopping a child keeps its partial work, spares its sibling and says who did it", async () => {
  const { chat, model } = await startSkein();
  const [child] = [await chat.start("A"), await chat.start("Sibling")];
  await model.answer("A", delegate("B"));
  (await model.next("A")).stream("Half the work");
  await child.streams("Half the work");
  await child.stop();
  const { notices } = await model.next("chat");
  expect(notices).toEqual([expect.stringMatching(/cancelled[^]*by Operator[^]*Half the work/)]);
  expect(await chat.statuses()).toEqual(["cancelled", "running"]);
  expect(await child.statuses()).toEqual(["cancelled"]);
  expect(await child.texts()).toContain("Half the work");
});

test("cancel_agent ends the caller's own child, and nobody else's", async () => {
  const { chat, model } = await startSkein();
  const [a, b] = [await chat.start("A"), await chat.start("B")];
  await model.answer("B", calls(["cancel_agent", { id: a.id }], ["agent_result", { id: a.id }]));
  expect((await model.next("B")).toolAnswers).toEqual(
    Array(2).fill(expect.stringMatching(/no child with the id/)),
  );
  await chat.send("Drop B");
  await model.answer("chat", call("cancel_agent", { id: b.id }));
  await b.reaches({ status: "cancelled", error: expect.stringMatching(/its parent/) });
  expect(await chat.statuses()).toEqual(["running", "cancelled"]);
  expect(await chat.notices()).toHaveLength(1);
});

test("a result that arrives after the cancellation is not taken", async () => {
  const { chat, model, database } = await startSkein();
  const child = await chat.start("A");
  const working = await model.next("A");
  const storing = gate();
  database.onWrite = (run) => storing.pass().then(run);
  const stopping = child.stop();
  await storing.reached;
  working.reply(done("Too late"));
  await working.closed;
  storing.open();
  await stopping;
  await child.reaches({ status: "cancelled", result: null });
  expect(await chat.notices()).toMatchObject([{ notes: { ending: { stopReason: "cancelled" } } }]);
});
