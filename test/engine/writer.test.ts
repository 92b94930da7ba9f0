import { expect, test, vi } from "vitest";
import { nodeClock } from "@/lib/platform/node/clock";
import { openStore } from "@/lib/store/store";
import { newId } from "@/lib/util/ids";
import { FACTS, done, gate, hurried, mentions, problem, startSkein } from "./harness";

const FULL = () => Promise.reject(new Error("database or disk is full"));
const LOST = () => Promise.reject(new Error("connection reset"));

const setting = (name: string) => ({
  sql: "insert into settings (name, value) values (?, '1')",
  args: [name],
});

test("what waits in the same tick is committed as one batch, in order", async () => {
  const { chat, database } = await startSkein();
  database.batches.length = 0;
  await Promise.all(["One", "Two", "Three"].map((text) => chat.send(text, "quiet")));
  expect(database.batches).toHaveLength(1);
  expect(await chat.texts()).toEqual(["One", "Two", "Three"]);
});

test("if a group fails, each is retried alone and in order, and only the bad one is refused", async () => {
  const { chat, database, crash } = await startSkein();
  await database.execute(`create trigger refuse before insert on inbox
    when instr(new.message, 'Two') begin select raise(abort, 'refused'); end`);
  database.batches.length = 0;
  const texts = ["One", "Two", "Three"];
  const sent = await Promise.allSettled(texts.map((text) => chat.send(text, "quiet")));
  expect(sent.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  const batches = database.batches.map((batch) => texts.filter((t) => mentions(batch, `"${t}\\"`)));
  expect(batches.map((held) => held.at(-1))).toEqual(["Three", "One", "Two", "Three"]);
  expect(await chat.texts()).toEqual(["One", "Three"]);
  await crash();
  expect(await chat.texts()).toEqual(["One", "Three"]);
});

test("nothing is acknowledged, shown or acted on before it is stored", async () => {
  const { chat, database, model } = await startSkein();
  const storing = gate();
  database.onWrite = (run) => storing.pass().then(run);
  const acknowledged = vi.fn();
  const sent = [chat.send("Go").then(acknowledged), chat.start("A").then(acknowledged)];
  await storing.reached;
  expect(await chat.state()).toMatchObject({ busy: false, title: "New chat" });
  expect([await chat.messages("all"), await chat.children(), model.requests()]).toEqual([
    [],
    [],
    [],
  ]);
  expect(acknowledged).not.toHaveBeenCalled();
  storing.open();
  await Promise.all(sent);
});

test("a write that fails is refused with the cause, and the chat stays usable", async () => {
  const { chat, database } = await startSkein({ chat: "Hello." });
  database.onWrite = FULL;
  await expect(chat.send("Lost")).rejects.toMatchObject(problem(503, /disk is full/));
  database.onWrite = (run) => run();
  await chat.send("Kept");
  await chat.rests();
  expect(await chat.texts()).toEqual(["Kept", "Hello."]);
});

test("a reply that cannot be stored yet waits for the database, and is not asked for again", async () => {
  const { chat, database, model } = await startSkein({ chat: "Costly." }, { clock: hurried });
  let failures = 0;
  database.onWrite = (run, sent) => (mentions(sent, "Costly") && failures++ < 4 ? FULL() : run());
  await chat.send("Go");
  await chat.rests();
  expect(await chat.texts()).toEqual(["Go", "Costly."]);
  expect([failures, model.requests().length]).toEqual([5, 1]);
});

test("a batch whose acknowledgement is lost counts as stored, once", async () => {
  const { chat, database, crash } = await startSkein({ A: done("Found"), chat: "Noted." });
  database.onWrite = (run) => run().then(LOST);
  await chat.start("A");
  await chat.rests();
  database.onWrite = (run) => run();
  await crash();
  expect(await chat.statuses()).toEqual(["completed"]);
  expect(await chat.texts("agent")).toEqual([FACTS, expect.stringContaining("Found"), "Noted."]);
});

test("a writer that gave a stored batch up for lost stores nothing more, and is told to stop", async () => {
  const { database } = await startSkein();
  const onDeposed = vi.fn();
  const { writer } = await openStore({
    connection: database.connect(),
    clock: nodeClock,
    newId,
    log: () => {},
    onDeposed,
  });
  database.onWrite = (run) => run().then(LOST);
  database.onRead = LOST;
  await expect(writer.execute(setting("doubtful"))).rejects.toMatchObject({ status: 503 });
  database.onWrite = database.onRead = (run) => run();
  await expect(writer.execute(setting("later"))).rejects.toMatchObject({ status: 503 });
  expect(await database.select("select name from settings")).toEqual([["doubtful"]]);
  expect(onDeposed).toHaveBeenCalledOnce();
});

test("a newer owner's epoch fails the older one's batches, which is told to stop", async () => {
  const { database } = await startSkein();
  const [older, newer] = [vi.fn(), vi.fn()];
  const open = (onDeposed: () => void) =>
    openStore({
      connection: database.connect(),
      clock: nodeClock,
      newId,
      log: () => {},
      onDeposed,
    });
  const [before, after] = [await open(older), await open(newer)];
  await expect(before.writer.execute(setting("older"))).rejects.toMatchObject({ status: 503 });
  await after.writer.execute(setting("newer"));
  expect(await database.select("select name from settings")).toEqual([["newer"]]);
  expect([older.mock.calls.length, newer.mock.calls.length]).toEqual([1, 0]);
});
