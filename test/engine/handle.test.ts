import { expect, test } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import { BROKEN, call, connector, done, gate, hurried, inTurn, startSkein } from "./harness";

const usesRuntime = () => inTurn(call("connect"), done("Found"));

test("a signal that aborts during creation leaves nothing behind", async () => {
  const { activate, database } = await startSkein();
  const controller = new AbortController();
  const starting = activate("A", { signal: controller.signal });
  controller.abort();
  await expect(starting).rejects.toMatchObject({ name: "AbortError" });
  expect(await database.select("select count(*) from sessions")).toEqual([[1]]);
});

test("once the handle exists, its signal does nothing", async () => {
  const { activate, model } = await startSkein();
  const controller = new AbortController();
  const { result } = await activate("A", { signal: controller.signal });
  controller.abort();
  await model.answer("A", done("Found"));
  expect(await result).toMatchObject({ stopReason: "completed" });
});

test("the same key returns the same activation: at once, later, and after a crash", async () => {
  const { activate, chat, model, crash } = await startSkein({ A: done("Found") });
  const start = () => activate("A", { key: "k", delivery: "caller" });
  const [first, twin] = await Promise.all([start(), start()]);
  const outcome = await first.result;
  const later = await start();
  await crash();
  for (const handle of [twin, later, await start()]) {
    expect(handle.activationId).toBe(first.activationId);
  }
  expect(await (await start()).result).toEqual(outcome);
  expect(await chat.children()).toHaveLength(1);
  expect(model.requests()).toHaveLength(1);
});

test("a key belongs to one parent", async () => {
  const { activate } = await startSkein();
  const child = await activate("A", { key: "k" });
  const grandchild = await activate("B", { key: "k", parentId: child.childId });
  expect(grandchild.childId).not.toBe(child.childId);
});

test("shutting down disposes nothing: the key finds the work going on", async () => {
  const { activate, model, restart } = await startSkein();
  const start = () => activate("A", { key: "k", delivery: "caller" });
  await start();
  await model.next("A");
  await restart();
  const { result } = await start();
  await model.answer("A", done("Found"));
  expect(await result).toMatchObject({ stopReason: "completed", result: { summary: "Found" } });
});

test("a failure is a result, not a rejection", async () => {
  const { activate } = await startSkein({ A: BROKEN });
  expect(await (await activate("A")).result).toMatchObject({
    stopReason: "error",
    error: expect.stringContaining("The model is broken"),
    result: null,
  });
});

test("dispose cancels unfinished work, waits for it to settle, and can be repeated", async () => {
  const { activate, chat, model, session } = await startSkein();
  const handle = await activate("A", { delivery: "caller" });
  const inFlight = await model.next("A");
  inFlight.stream("Half");
  await session(handle.childId).streams("Half");
  await handle.dispose();
  expect(await chat.statuses()).toEqual(["cancelled"]);
  await Promise.all([handle.dispose(), inFlight.closed]);
  expect(await handle.result).toMatchObject({ stopReason: "cancelled", text: "Half" });
  expect(await chat.notices()).toEqual([]);
});

test("a stale handle keeps its own result, and disposes only its own activation", async () => {
  const { activate, model, session } = await startSkein();
  const handle = await activate("A", { key: "k" });
  const child = session(handle.childId);
  await model.answer("A", done("First"));
  await child.reaches({ status: "completed" });
  await child.send("Go on");
  await handle.dispose();
  await model.answer("A", done("Second"));
  await child.reaches({ status: "completed", result: { summary: "Second" } });
  for (const { result } of [handle, await activate("A", { key: "k" })]) {
    expect(await result).toMatchObject({ result: { summary: "First" } });
  }
});

test("the runtime is released first, then the notice stored, then the result resolved", async () => {
  const closing = gate();
  const link = connector(() => closing.pass());
  const { activate, chat } = await startSkein({ A: usesRuntime() }, { tools: [link.tool] });
  const { result } = await activate("A");
  const atResult = result.then(async () => [link.counts.closed, (await chat.notices()).length]);
  await closing.reached;
  expect(await chat.notices()).toEqual([]);
  expect(await chat.children()).toMatchObject([{ status: "running", result: null }]);
  closing.open();
  expect(await atResult).toEqual([1, 1]);
});

test("a cancellation that comes after the capture changes nothing", async () => {
  const closing = gate();
  const { activate, chat } = await startSkein(
    { A: usesRuntime() },
    { tools: [connector(() => closing.pass()).tool] },
  );
  const handle = await activate("A");
  await closing.reached;
  const disposed = handle.dispose();
  await chat.stop("tree");
  closing.open();
  await disposed;
  expect(await handle.result).toMatchObject({ stopReason: "completed" });
});

test.each([
  ["fails", () => Promise.reject(new Error("the link is stuck")), /the link is stuck/],
  ["never ends", () => new Promise(() => {}), /did not close/],
])("cleanup that %s leaves the result, and dispose reports it", async (_, onClose, why) => {
  const { activate, chat } = await startSkein(
    { A: usesRuntime() },
    { tools: [connector(onClose).tool], clock: hurried },
  );
  const handle = await activate("A");
  expect(await handle.result).toMatchObject({ result: { summary: "Found" }, error: null });
  expect(await chat.notices()).toHaveLength(1);
  await expect(handle.dispose()).rejects.toThrow(why);
});

test("deleting the chat ends the wait for a result", async () => {
  const { activate, chat, chats } = await startSkein();
  const { result, dispose } = await activate("A");
  await chats().remove(OPERATOR, chat.id);
  expect(await result).toMatchObject({ stopReason: "cancelled" });
  await dispose();
});
