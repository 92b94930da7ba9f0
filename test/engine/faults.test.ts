import { once } from "node:events";
import { readdirSync } from "node:fs";
import { get, type IncomingMessage, type ServerResponse } from "node:http";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "@libsql/client";
import { expect, onTestFinished, test } from "vitest";
import { MAX_MESSAGE_CHARS, MAX_PAGE_BYTES, MAX_PENDING_CHARS } from "@/lib/domain/limits";
import { OPERATOR } from "@/lib/domain/principal";
import { newMessage, parseInput } from "@/lib/domain/requests";
import { newShare } from "@/lib/domain/shares";
import { dropIfStalled } from "@/lib/platform/node/http/stalled-readers";
import { startSearch } from "../search/support";
import { site } from "../site";
import { done, eventually, labels, openTestDatabase, problem, startSkein } from "./harness";

test("while another program locks the database, writes are refused at once and reads go on", async () => {
  const { chat, model, database, find, crash } = await startSearch({ chat: "Noted." });
  await chat.send("Before", "quiet");
  expect(await find("before")).toEqual(["[Before]"]);
  const child = await chat.start("A");
  const working = await model.next("A");
  const [[file]] = (await database.select("select file from pragma_database_list")) as [[string]];
  const other = createClient({ url: `file:${file}` });
  onTestFinished(() => other.close());
  const lock = await other.transaction("write");

  working.reply(done("Found"));
  // So many that the test would time out if each of them waited for the lock.
  for (let sent = 0; sent < 200; sent++) {
    await expect(chat.send("During")).rejects.toMatchObject(problem(503, /database is locked/));
  }
  expect(await child.state()).toMatchObject({ status: "running" });
  expect(await find("before")).toEqual(["[Before]"]);

  lock.close();
  await child.reaches({ status: "completed" });
  await chat.rests();
  await chat.send("After", "quiet");
  await crash();
  expect(await chat.texts()).toEqual(["Before", "Noted.", "After"]);
  expect(await chat.notices()).toHaveLength(1);
  expect(await find("found")).toEqual(["[Found]"]);
  expect(model.requests("A")).toHaveLength(1);
});

test("refused writes use up no descriptors, and their statements work again afterwards", async () => {
  const { execute, select } = await openTestDatabase();
  const insert = (id: number, bytes = 0) =>
    execute("insert into notes values (?, zeroblob(?))", id, bytes);
  await execute("create table notes (id primary key, body)");
  await insert(1);
  const open = readdirSync("/dev/fd").length;
  for (let count = 0; count < 50; count++) await expect(insert(1)).rejects.toThrow(/UNIQUE/);
  expect(readdirSync("/dev/fd").length).toBeLessThan(open + 10);

  await execute("pragma max_page_count = 1");
  await expect(insert(2, 1e6)).rejects.toThrow(/disk is full/);
  await eventually(() => execute("pragma max_page_count = 1000000").catch(() => {})).toBeDefined();
  await insert(3, 1e6);
  expect(await select("select id from notes")).toEqual([[1], [3]]);
});

test("a change to a chat is stored with its audit entry, or not at all", async () => {
  const { chat, database, engine, chats } = await startSkein();
  const { shares, approvals } = engine();
  const share = () => shares.create(OPERATOR, chat.id, newShare.parse({}));
  const link = await share();
  const changes = [
    share,
    () => shares.revoke(OPERATOR, link.id),
    () => approvals.change(OPERATOR, chat.id, { mode: "automatic" }),
    () => chats().update(OPERATOR, chat.id, { visibility: "team" }),
    () => chats().remove(OPERATOR, chat.id),
  ];
  await database.execute(
    "create trigger refuse before insert on audit_log begin select raise(abort, 'no'); end",
  );
  for (const change of changes) await expect(change()).rejects.toMatchObject({ status: 500 });
  expect(await chat.state()).toMatchObject({ approvals: "ask", visibility: "private" });
  expect(await shares.list(OPERATOR, chat.id)).toMatchObject([{ id: link.id }]);

  await database.execute("drop trigger refuse");
  for (const change of changes) await change();
  expect((await database.select("select action from audit_log order by seq")).flat()).toEqual([
    "share.created",
    "share.created",
    "share.revoked",
    "approval.mode-changed",
    "chat.access-changed",
    "chat.deleted",
  ]);
});

test("very long messages are limited in an inbox, and come in shorter pages with no gap", async () => {
  const { chat, chats, sessions } = await startSkein({}, { chat: { title: "Long" } });
  const longest = "x".repeat(MAX_MESSAGE_CHARS);
  const fits = MAX_PENDING_CHARS / MAX_MESSAGE_CHARS;
  await Promise.all(Array.from({ length: fits }, () => chat.send(longest, "quiet")));
  await expect(chat.send("More")).rejects.toMatchObject(problem(429, /5,000,000 characters/));

  const { id } = await chats().create(OPERATOR, { answers: "mentioned" });
  const text = "織".repeat(MAX_MESSAGE_CHARS);
  for (let sent = 0; sent < 12; sent++) await sessions().send(OPERATOR, id, { text });
  const read = (before?: number) =>
    sessions().messages(OPERATOR, id, { view: "all", limit: 100, before });
  const newest = await read();
  const oldest = await read(Number(newest.next));
  expect(newest.messages).toHaveLength(Math.floor(MAX_PAGE_BYTES / Buffer.byteLength(text)));
  expect([...oldest.messages, ...newest.messages].map(({ seq }) => seq)).toEqual(
    Array.from({ length: 12 }, (_, at) => at + 1),
  );
  expect(oldest.next).toBeNull();
  expect(await sessions().snapshot(OPERATOR, id)).toMatchObject({
    messages: [{ seq: 12 }],
    next: "12",
  });
});

test("a connection that nobody reads is dropped, and one whose answer is slow is not", async () => {
  const STALL_MS = 20;
  const responses: ServerResponse[] = [];
  const { url } = await site((request, response) => {
    responses.push(response);
    dropIfStalled(response, STALL_MS);
    if (request.url === "/slow") void sleep(5 * STALL_MS).then(() => response.end("At last"));
    else response.write(Buffer.alloc(30_000_000));
  });
  async function ask(path: string) {
    const [answer] = await once(get(url + path), "response");
    return (answer as IncomingMessage).on("error", () => {});
  }

  await ask("/unread");
  await eventually(() => responses[0]!.destroyed).toBe(true);
  expect(await readText(await ask("/slow"))).toBe("At last");
});

test("a refusal does not repeat all of a huge input", () => {
  const fields = Object.fromEntries(labels(5_000).map((name) => [name, 0]));
  expect(() => parseInput(newMessage, fields)).toThrow(/^Unrecognized keys: .{900,1100}$/);
});

test("a write that the database will never take fails the step, with its cause", async () => {
  const { chat, database, bugs } = await startSkein({ A: "Refuse me", chat: "Refuse me" });
  await database.execute(`create trigger refuse before insert on messages
    when new.role = 'assistant' begin select raise(abort, 'not this row'); end`);
  const child = await chat.start("A");
  const error = expect.stringMatching(/database refused.*not this row/);
  await child.reaches({ status: "failed", error });
  await chat.reaches({ status: "paused", busy: false, error });
  expect(bugs.splice(0)).toMatchObject(Array(2).fill({ event: "step.failed" }));
});

test("a commit listener that throws is logged, and the work goes on", async () => {
  const { chat, bugs } = await startSkein(
    { chat: "Answered." },
    {
      // It listens before the engine does.
      deps({ writer }) {
        writer.on("turn-started", () => {
          throw new RangeError("A bug");
        });
        return {};
      },
    },
  );
  await chat.send("Go");
  await eventually(() => chat.texts()).toEqual(["Go", "Answered."]);
  expect(bugs.splice(0)).toMatchObject([{ event: "listener.failed", error: "RangeError" }]);
});
