import { expect, test } from "vitest";
import { MAX_MESSAGE_CHARS, MAX_REPLY_CHARS } from "@/lib/domain/limits";
import { OPERATOR } from "@/lib/domain/principal";
import {
  expectEdgeLimits,
  call,
  delegateAll,
  done,
  eventually,
  inTurn,
  labels,
  startSkein,
} from "./harness";

test.each(["sessions", "catalog", "activations", "messages"])(
  "if a new child's row in %s is refused, none of its rows is stored",
  async (table) => {
    const { chat, database } = await startSkein();
    await database.execute(
      `create trigger refuse before insert on ${table} begin select raise(abort, 'no'); end`,
    );
    await expect(chat.start("A")).rejects.toMatchObject({ status: 500 });
    expect(await chat.children()).toEqual([]);
    const rows = `select id from sessions union all select child_id from catalog
      union all select id from activations union all select id from messages`;
    expect(await database.select(rows)).toEqual([[chat.id]]);
  },
);

test("catalog entries and messages are written once, and the catalog holds no outcome", async () => {
  const { chat, database } = await startSkein({ A: done("Found"), chat: "Noted." });
  for (const table of ["catalog", "messages"]) {
    for (const change of ["update", "delete"]) {
      await database.execute(`create trigger no_${change}_${table} before ${change} on ${table}
        begin select raise(abort, 'rewritten'); end`);
    }
  }
  const child = await chat.start("A");
  const entries = await database.select("select * from catalog");
  await chat.rests();
  await child.send("Again");
  await chat.rests();
  expect(await chat.notices()).toHaveLength(2);
  expect(await database.select("select * from catalog")).toEqual(entries);
});

test.each(["local", "external"])(
  "a second, %s entry for one child is refused by the database, and by the reader",
  async (mode) => {
    const { chat, database, restart } = await startSkein({ "*": done("Found") });
    await chat.start("A");
    await chat.rests();
    const duplicate = `insert into catalog select child_id, parent_id, root_id, position + 1,
      label, provider, '${mode}', call_id, after_seq from catalog`;
    await expect(database.execute(duplicate)).rejects.toThrow(/UNIQUE.*catalog.child_id/);

    await database.execute("alter table catalog rename to guarded");
    await database.execute("create table catalog as select * from guarded");
    await database.execute(duplicate);
    await restart();
    await expect(chat.children()).rejects.toThrow(/in the catalog twice/);
  },
);

test("streamed chunks are broadcast, and cause no write", async () => {
  const { chat, model, database } = await startSkein();
  await chat.send("Go");
  const speaking = await model.next("chat");
  database.batches.length = 0;
  for (let count = 1; count <= 20; count++) {
    speaking.stream("word ");
    await chat.streams("word ".repeat(count));
  }
  expect(database.batches).toEqual([]);
});

test("a step reads nothing, and writes no more late in a chat than early", async () => {
  const { chat, model, database } = await startSkein();
  await chat.send("Go");
  await model.answer("chat", call("list_agents"));
  let asked = await model.next("chat");
  database.reads.length = 0;
  const written: number[] = [];
  for (let step = 0; step < 50; step++) {
    database.batches.length = 0;
    asked.reply(call("list_agents", { step: 100 + step }));
    asked = await model.next("chat");
    written.push(JSON.stringify(database.batches).length);
  }
  expect(database.reads).toEqual([]);
  expect(written.at(-1)).toBeLessThan(written[0]! * 1.05);
});

test("a fan-out of 500 delivers each result once, within the edge's limits on statements", async () => {
  const names = labels(500);
  const skein = await startSkein(
    {
      chat: inTurn(delegateAll(names), undefined, "All in."),
      "*": ({ agent }) => done(`${agent}: ${"織".repeat(2_000)}`),
    },
    { limits: { maxRunning: 500, maxRunningTotal: 500 } },
  );
  const { chat, model, chats } = skein;
  await chat.send("Go");
  const waiting = await model.next("chat");
  const settled = "select count(settled_at) from activations";
  await eventually(() => skein.database.select(settled)).toEqual([[names.length]]);
  expect(await chat.statuses()).toEqual(names.map(() => "completed"));
  waiting.reply("");
  await chat.rests();
  const { notices } = model.requests("chat").at(-1)!;
  expect(notices.map((text) => /(C\d+): 織/.exec(text)![1]!).toSorted()).toEqual(names.toSorted());

  await skein.restart();
  await chat.snapshot();
  await skein.engine().chatList.list(OPERATOR, { limit: 100 });
  await chats().remove(OPERATOR, chat.id);
  expectEdgeLimits(skein);
});

test("the longest message fits in a row at the edge", async () => {
  const skein = await startSkein({ "*": done("Found") });
  const longest = `a${"\0".repeat(MAX_MESSAGE_CHARS - 1)}`;
  await Promise.all([skein.chat.send(longest), skein.chat.start("A", { task: longest })]);
  await skein.chat.rests();
  expectEdgeLimits(skein);
});

test("the longest reply fits in a row at the edge", async () => {
  const longest = Array(100).fill("織".repeat(MAX_REPLY_CHARS / 100));
  const skein = await startSkein({ chat: longest });
  await skein.chat.send("Go");
  await skein.chat.rests();
  expectEdgeLimits(skein);
});
