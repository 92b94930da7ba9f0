import { expect, test } from "vitest";
import { OPERATOR, type Person } from "@/lib/domain/principal";
import { nodeClock } from "@/lib/platform/node/clock";
import { SLICE_ENTRIES } from "@/lib/store/search/tags";
import type { Clock } from "@/lib/util/clock";
import { call, delegate, eventually, expectEdgeLimits, inTurn, mentions } from "../engine/harness";
import { shown, startSearch } from "./support";

const member = (id: string): Person => ({
  kind: "person",
  id,
  name: id,
  role: "member",
  isFirstAdmin: false,
});
const [OWNER, OTHER] = [member("Owner"), member("Other")];

test("finds what people, agents and children say, and nothing that is hidden", async () => {
  const skein = await startSearch({
    chat: inTurn({ reasoning: "musing", text: "I will delegate", ...delegate("Survey") }, ""),
    Survey: { text: "Looking about", ...call("final_output", { summary: "Found 3 vendors" }) },
  });
  const { chat, hits, find } = skein;
  await chat.send("Compare prices");
  const child = await chat.child("Survey");
  await chat.rests();

  const inChild = { sessionId: child.id, rootId: chat.id, chatTitle: "000", childLabel: "Survey" };
  expect(await hits("prices")).toMatchObject([
    { kind: "message", sessionId: chat.id, childLabel: null, seq: 2, author: { kind: "person" } },
  ]);
  expect(await hits("will delegate")).toMatchObject([{ seq: 3, author: { kind: "agent" } }]);
  expect(await hits("survey")).toMatchObject([
    { ...inChild, kind: "message", seq: 2 },
    { ...inChild, kind: "title", seq: null, author: null },
  ]);
  expect(await hits("looking")).toMatchObject([{ ...inChild, seq: 3 }]);
  expect(await find("vendors")).toEqual(["Looking about Found 3 [vendors]"]);

  // Reasoning, a notice, guidance, a tool's answer and a result's field name.
  for (const hidden of ["musing", "completed", "parent agent", "Accepted", "summary"]) {
    expect(JSON.stringify(await skein.database.select("select parts from messages"))).toContain(
      hidden,
    );
    expect(await find(hidden), hidden).toEqual([]);
  }
  expectEdgeLimits(skein);
});

test("finds pending input once, before and after it enters the conversation, until withdrawn", async () => {
  const { chat, hits, sessions } = await startSearch({ chat: "" });
  await chat.send("kept remark", "quiet");
  const { id } = await chat.send("dropped remark", "quiet");
  expect(await hits("remark")).toMatchObject([{ seq: null }, { seq: null }]);
  await sessions().withdraw(OPERATOR, chat.id, id);
  await chat.send("Go");
  await chat.rests();
  expect(await hits("remark")).toMatchObject([{ seq: 2 }]);
  expect(await hits("dropped")).toEqual([]);
});

test("follows a title when it changes", async () => {
  const { chat, find, chats } = await startSearch();
  await chats().update(OPERATOR, chat.id, { title: "Old name" });
  expect(await find("name")).toEqual(["Old [name]"]);
  await chats().update(OPERATOR, chat.id, { title: "New name" });
  expect(await find("name")).toEqual(["New [name]"]);
});

test("can leave out the chats that match only in their content", async () => {
  const { chat, newChat, search } = await startSearch();
  const named = await newChat({ title: "Budget" });
  await chat.send("budget", "quiet");
  const found = async (where?: "titles") =>
    (await search().chatIds(OPERATOR, { q: "budget", in: where, limit: 10 })).rows;
  expect([await found(), await found("titles")]).toEqual([[chat.id, named.id], [named.id]]);
});

test("shows a person only what they may read at that moment, children included", async () => {
  const { newChat, chats, find, search } = await startSearch();
  const chat = await newChat({ title: "secret title" }, OWNER);
  await chat.start("Child", { task: "secret task" });
  const seenBy = async (who: Person) => [
    (await find("secret", who)).length,
    (await search().chatIds(who, { q: "secret task", limit: 10 })).rows,
  ];
  expect(await seenBy(OWNER)).toEqual([2, [chat.id]]);
  expect(await seenBy(OTHER)).toEqual([0, []]);
  expect(await seenBy({ ...OTHER, role: "admin", isFirstAdmin: true })).toEqual([0, []]);
  await chats().update(OWNER, chat.id, { visibility: "team" });
  expect(await seenBy(OTHER)).toEqual([2, [chat.id]]);
  await chats().update(OWNER, chat.id, { visibility: "private" });
  expect(await seenBy(OTHER)).toEqual([0, []]);
});

test.each([
  ["few", 0],
  ["many", 1_001],
])("pages across slices with no gap or repeat, for one who reads %s chats", async (_, others) => {
  const { newChat, database, search } = await startSearch();
  await Promise.all(Array.from({ length: others }, () => newChat({}, OWNER)));
  const chats = await Promise.all([0, 1, 2].map(() => newChat({ title: "Mine" }, OWNER)));
  const foreign = await newChat({}, OTHER);
  for (const [at, which] of [0, 1, 0, 2, 1, 2, 1].entries()) {
    await chats[which]!.send(`word ${at}`, "quiet");
    await foreign.send("word", "quiet");
    const skip = "update sqlite_sequence set seq = seq + ? where name = 'search_entries'";
    await database.execute(skip, SLICE_ENTRIES * 0.75);
  }

  const pages: string[][] = [];
  for (let before: number | undefined; before !== 0;) {
    const { hits, next } = await search().hits(OWNER, { q: "word", before, limit: 3 });
    pages.push(hits.map((hit) => shown(hit).at(-1)!));
    before = Number(next);
  }
  expect(pages).toEqual([["6", "5", "4"], ["3", "2", "1"], ["0"]]);

  const first = await search().chatIds(OWNER, { q: "word", limit: 2 });
  expect(first.rows).toEqual([chats[1]!.id, chats[2]!.id]);
  const second = await search().chatIds(OWNER, { q: "word", before: first.next!, limit: 2 });
  expect(second).toEqual({ rows: [chats[0]!.id], next: null });
});

test("deleting a chat takes its text out of the index, and later text is still found", async () => {
  const { newChat, chat, chats, find, database } = await startSearch();
  const indexed = () => database.select("select count(*) from search_trigrams('doomed')");
  const doomed = await newChat({ title: "doomed title" });
  await doomed.send("doomed remark", "quiet");
  await doomed.start("Child", { task: "doomed task" });
  expect(await find("doomed")).toHaveLength(3);
  expect(await indexed()).toEqual([[3]]);
  await chats().remove(OPERATOR, doomed.id);
  expect(await indexed()).toEqual([[0]]);
  await chat.send("not doomed", "quiet");
  expect(await find("doomed")).toEqual(["not [doomed]"]);
});

test("finds an acknowledged message once after a crash, wherever indexing had got to", async () => {
  const { chat, database, find, crash } = await startSearch();
  await chat.send("needle one", "quiet");
  await crash();
  await chat.send("needle two", "quiet");
  database.onWrite = (run, sent) =>
    mentions(sent, "search_trigrams") ? Promise.reject(new Error("disk full")) : run();
  expect(await find("needle")).toEqual([]);
  database.onWrite = (run) => run();
  await crash();
  const twice = await Promise.all([find("needle"), find("needle")]);
  expect(twice).toEqual(Array(2).fill(["[needle] two", "[needle] one"]));
});

test("indexes many commits in one batch of its own, and then leaves no timer", async () => {
  const timers: (() => void)[] = [];
  const clock: Clock = {
    ...nodeClock,
    after(ms, callback) {
      if (ms === 0) return nodeClock.after(0, callback);
      timers.push(callback);
      return () => {};
    },
  };
  const { chat, database } = await startSearch({}, clock);
  const indexing = () => database.batches.filter((sent) => mentions(sent, "search_trigrams"));
  for (let count = 0; count < 20; count++) await chat.send("remark", "quiet");
  expect([indexing().length, timers.length]).toEqual([0, 1]);
  // The first wait saw commits, and the second sees none.
  timers.pop()!();
  expect([indexing().length, timers.length]).toEqual([0, 1]);
  timers.pop()!();
  await eventually(() => database.select("select count(*) from search_trigrams('remark')")).toEqual(
    [[20]],
  );
  expect([indexing().length, timers.length]).toEqual([1, 0]);
});
