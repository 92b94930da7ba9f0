import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PNG } from "@/e2e/support/files";
import { OPERATOR, type Principal } from "@/lib/domain/principal";
import { nodeClock } from "@/lib/platform/node/clock";
import { ChatSearch } from "@/lib/services/chat-search";
import { SearchIndexer } from "@/lib/store/search/indexer";
import { collectBytes } from "@/lib/util/chunks";
import { file, startAttachments } from "../attachments/support";
import { call, delegate, done, expectEdgeLimits, problem } from "../engine/harness";
import type { TestSession } from "../engine/harness";
import { addPerson } from "../engine/harness/team";

async function start() {
  const skein = await startAttachments();
  const branches = () => skein.engine().branches;
  const seqOf = async (of: TestSession, text: string) =>
    (await of.messages()).find((message) => message.text === text)!.seq!;
  async function answer(of: TestSession, reply: string) {
    const request = await skein.model.answer("chat", reply);
    await expect.poll(() => of.texts()).toContain(reply);
    return request;
  }
  return {
    ...skein,
    branches,
    answer,
    async turn(of: TestSession, text: string, reply: string) {
      await of.send(text);
      return answer(of, reply);
    },
    /** Edits the message that says `at`, or without `text` regenerates it. */
    async branch(of: TestSession, at: string, text?: string, who: Principal = OPERATOR) {
      const request = { id: `${at} ${text}`, seq: await seqOf(of, at), text };
      return skein.session((await branches().create(who, of.id, request)).id);
    },
    count: async (table: string) =>
      (await skein.store().database.all<number[]>(`select count(*) from ${table}`))[0]![0],
  };
}

test("branches share their history by reference, and lose none of it as relatives go", async () => {
  const skein = await start();
  const { chat } = skein;
  await skein.turn(chat, "One", "1");
  await skein.turn(chat, "Two", "2");
  const edited = await skein.branch(chat, "Two", "Deux");
  expect((await skein.answer(edited, "II")).userTexts).toEqual(["One", "Deux"]);
  const again = await skein.branch(edited, "II");
  expect((await skein.answer(again, "ii")).userTexts).toEqual(["One", "Deux"]);
  const third = await skein.branch(again, "Deux", "Zwei");
  await skein.answer(third, "Z");
  expect(await chat.texts()).toEqual(["One", "1", "Two", "2"]);
  expect(await skein.count("messages")).toBe(5 + 2 + 1 + 2);
  expect(await skein.branches().versions(OPERATOR, again.id)).toMatchObject({
    isBranch: true,
    origin: { id: edited.id, title: "One (branch)", seq: 5 },
    forks: [
      { afterSeq: 3, chatIds: [chat.id, edited.id, third.id], current: 1 },
      { afterSeq: 4, chatIds: [edited.id, again.id], current: 1 },
    ],
  });

  for (const { id } of [chat, edited]) await skein.chats().remove(OPERATOR, id);
  await skein.crash();
  expect(await skein.count("messages")).toBe(3 + 1 + 1 + 2);
  expect((await skein.turn(again, "Three", "3")).userTexts).toEqual(["One", "Deux", "Three"]);
  const page = await skein
    .sessions()
    .messages(OPERATOR, again.id, { view: "all", before: 5, limit: 2 });
  expect([page.messages.map(({ text }) => text), page.next]).toEqual([["1", "Deux"], "3"]);
  expect(await skein.branches().versions(OPERATOR, again.id)).toMatchObject({
    origin: null,
    forks: [{ afterSeq: 3, chatIds: [again.id, third.id], current: 0 }],
  });
  for (const { id } of [again, third]) await skein.chats().remove(OPERATOR, id);
  await skein.workspaces().whenRemovalsDone();
  expect(await skein.count("messages")).toBe(0);
  expectEdgeLimits(skein);
});

test("versions stay linked when one between them is deleted, and each has a title of its own", async () => {
  const skein = await start();
  const { chat } = skein;
  await skein.turn(chat, "One", "1");
  const middle = await skein.branch(chat, "1");
  await skein.answer(middle, "I");
  await skein.turn(middle, "Two", "2");
  const last = await skein.branch(middle, "I");
  await skein.answer(last, "i");
  const heir = await skein.branch(middle, "Two", "Deux");
  await skein.answer(heir, "II");
  const retyped = await skein.branch(chat, "One", "One");
  await skein.answer(retyped, "Eins");
  const states = await Promise.all([chat, middle, last, heir, retyped].map((one) => one.state()));
  expect(states.map(({ title }) => title)).toEqual([
    "One",
    "One (branch)",
    "One (branch 2)",
    "One (branch 3)",
    "One (branch 4)",
  ]);

  const forksOf = async ({ id }: TestSession) =>
    (await skein.branches().versions(OPERATOR, id)).forks;
  for (const { id } of [retyped, middle]) await skein.chats().remove(OPERATOR, id);
  for (const [current, one] of [chat, last, heir].entries()) {
    expect(await forksOf(one)).toEqual([
      { afterSeq: 2, chatIds: [chat.id, last.id, heir.id], current },
    ]);
  }
  await skein.chats().remove(OPERATOR, heir.id);
  expect(await forksOf(last)).toEqual([{ afterSeq: 2, chatIds: [chat.id, last.id], current: 1 }]);
});

test("what a branch inherits is found after its original is deleted, and the rest is in no table", async () => {
  const skein = await start();
  const { chat, model } = skein;
  const indexer = new SearchIndexer(skein.store(), nodeClock, () => {});
  const search = new ChatSearch(skein.store().database, indexer, nodeClock);
  onTestFinished(() => indexer.close());
  const found = async (q: string) =>
    (await search.hits(OPERATOR, { q, limit: 9 })).hits.flatMap(({ sessionId, seq }) =>
      seq === null ? [] : [[sessionId, seq]],
    );
  async function tablesWith(word: string) {
    const { database } = skein.store();
    const tables = await database.all<string[]>(
      "select name from sqlite_master where type = 'table'",
    );
    const rows = await Promise.all(tables.map((row) => database.all(`select * from "${row[0]}"`)));
    return tables.filter((_, at) => JSON.stringify(rows[at]).includes(word)).map((row) => row[0]);
  }
  await skein.turn(chat, "One", "Shared");
  await chat.send("Doomed words");
  await model.answer("chat", delegate("Doomed"));
  await skein.answer(chat, "Doomed reply");
  await model.answer("Doomed", done("Doomed result"));
  await skein.answer(chat, "Doomed too");
  const first = await skein.branch(chat, "Doomed words", "Two");
  await skein.answer(first, "2");
  expect(await found("shared")).toEqual([[chat.id, 3]]);
  expect(await tablesWith("Doomed")).toContain("messages");

  await skein.chats().remove(OPERATOR, chat.id);
  expect([await found("shared"), await found("doomed")]).toEqual([[[first.id, 3]], []]);
  expect(await tablesWith("Doomed")).toEqual([]);
  const second = await skein.branch(first, "Two", "Deux");
  await skein.answer(second, "II");
  await skein.chats().remove(OPERATOR, first.id);
  expect(await found("shared")).toEqual([[second.id, 3]]);
  await skein.chats().remove(OPERATOR, second.id);
  expect(await tablesWith("Shared")).toEqual([]);
  expectEdgeLimits(skein);
});

test("a repeated request makes one branch, and a bad one says why", async () => {
  const skein = await start();
  const { chat } = skein;
  await skein.turn(chat, "One", "1");
  const branches = skein.branches();
  const create = (request: object) =>
    branches.create(OPERATOR, chat.id, { id: "a", seq: 3, ...request });
  await expect(create({ seq: 9 })).rejects.toMatchObject(problem(404, /no message/));
  await expect(create({ seq: 2 })).rejects.toMatchObject(problem(409, /Only a reply/));
  await expect(create({ text: "x" })).rejects.toMatchObject(problem(409, /person's message/));
  await expect(create({ seq: 2, text: " " })).rejects.toMatchObject(problem(400, /empty/));
  const [first, second] = await Promise.all([create({}), create({})]);
  await skein.answer(skein.session(first.id), "Again");
  await skein.restart();
  const third = await skein.branches().create(OPERATOR, chat.id, { id: "a", seq: 3 });
  expect([second.id, third.id]).toEqual([first.id, first.id]);
  expect(await skein.count("sessions")).toBe(2);
});

test("a request that is repeated after its branch was deleted makes a branch that works", async () => {
  const skein = await start();
  const { chat } = skein;
  await skein.turn(chat, "One", "1");
  const deleted = await skein.branch(chat, "One", "Un");
  await skein.answer(deleted, "I");
  await skein.turn(deleted, "Deux", "II");
  const heir = await skein.branch(deleted, "Deux", "Zwei");
  await skein.answer(heir, "2");
  await skein.chats().remove(OPERATOR, deleted.id);

  const again = await skein.branch(chat, "One", "Un");
  await skein.answer(again, "Premier");
  expect(await again.texts()).toEqual(["Un", "Premier"]);
  expect(await heir.texts()).toEqual(["Un", "I", "Zwei", "2"]);
});

test("children stay with the original, and the branch's agent is told so", async () => {
  const skein = await start();
  const { chat, model } = skein;
  await chat.send("One");
  await model.answer("chat", delegate("Survey"));
  await skein.answer(chat, "Started");
  await skein.turn(chat, "Two", "2");
  const branch = await skein.branch(chat, "Two", "Deux");
  const { userTexts } = await skein.answer(branch, "II");
  expect(userTexts.join("\n")).toMatch(/stayed with that chat.*no more will arrive.*\s+Deux$/);
  await model.answer("Survey", done("Found it."));
  await skein.answer(chat, "Read");
  expect([await branch.children(), await branch.notices()]).toEqual([[], []]);

  // A reply to a result is made again from that result, with no child run again.
  const reread = await skein.branch(chat, "Read");
  expect((await skein.answer(reread, "Reread")).notices.join()).toContain("Found it.");
});

test("a branch's agent is told which files could not be copied", async () => {
  const skein = await start();
  skein.put({ "a.txt": "a" });
  fs.linkSync(join(skein.folder, "a.txt"), join(skein.folder, "b.txt"));
  fs.symlinkSync("a.txt", join(skein.folder, "link"));
  await skein.turn(skein.chat, "One", "1");
  const { userTexts } = await skein.answer(await skein.branch(skein.chat, "1"), "I");
  expect(userTexts.join()).toMatch(/could not be copied.*: "a.txt", "b.txt"\./);
});

test("a branch has its own copy of the files, pictures and long answers up to its point", async () => {
  const skein = await start();
  const { chat, model } = skein;
  skein.put({ "notes/long.txt": "long line\n".repeat(20_000) });
  const before = await skein.invoke("shell", { command: "cat notes/long.txt" });
  const picture = await skein.upload(file("a.png", PNG));
  await skein.send([picture], { text: "Look", mode: "steer" });
  await skein.answer(chat, "Seen");
  await skein.attach(file("later.txt", "later"));
  const after = await skein.invoke("shell", { command: "cat notes/long.txt" });
  const folderOf = ({ id }: TestSession) => join(skein.data, "workspaces", id, "files");
  fs.writeFileSync(join(folderOf(chat), "run"), "", { mode: 0o700 });
  fs.symlinkSync("notes/long.txt", join(folderOf(chat), "link"));
  const branch = await skein.branch(chat, "Look", "Look again");
  const asked = await model.answer("chat", call("read_output", { id: before.callId, offset: 10 }));
  expect(JSON.stringify(asked.body)).toMatch(/read a file again.*Look again.*data:image\/png/);
  expect((await skein.answer(branch, "Read")).toolAnswers.at(-1)).toContain("long line");
  await expect(
    skein.sessions().toolOutput(OPERATOR, branch.id, after.callId),
  ).rejects.toMatchObject({
    status: 404,
  });

  await skein.chats().remove(OPERATOR, chat.id);
  await skein.workspaces().whenRemovalsDone();
  const copied = fs.readdirSync(folderOf(branch), { recursive: true });
  expect(copied.map(String).toSorted()).toEqual([
    "a.png",
    "link",
    "notes",
    "notes/long.txt",
    "run",
  ]);
  expect(fs.readlinkSync(join(folderOf(branch), "link"))).toBe("notes/long.txt");
  expect(fs.statSync(join(folderOf(branch), "run")).mode & 0o777).toBe(0o700);
  expect(await skein.sessions().toolOutput(OPERATOR, branch.id, before.callId)).toContain(
    "long line",
  );
  expect((await skein.attachments().readPicture(OPERATOR, branch.id, picture)).name).toBe("a.png");
  const original = await skein.attachments().readOriginal(OPERATOR, branch.id, picture);
  expect(PNG.equals(await collectBytes(original.chunks))).toBe(true);
  await skein.chats().remove(OPERATOR, branch.id);
  await skein.workspaces().whenRemovalsDone();
  expect(await skein.count("outputs")).toBe(0);
});

test("branching gives nobody a right, and names no chat that its reader cannot open", async () => {
  const skein = await start();
  const [owner, member] = [await addPerson(skein, "Owner"), await addPerson(skein, "Member")];
  const chat = await skein.newChat({ memberIds: [member.id], approvals: "read-only" }, owner);
  await skein.turn(chat, "One", "1");
  const branch = await skein.branch(chat, "1", undefined, member);
  await skein.answer(branch, "I");
  expect(await branch.state()).toMatchObject({
    ownerId: owner.id,
    visibility: "private",
    memberIds: [member.id],
    approvals: "read-only",
  });
  await skein.chats().update(owner, chat.id, { memberIds: [] });
  const versions = await skein.branches().versions(member, branch.id);
  expect(versions).toEqual({ isBranch: true, origin: null, forks: [], relatives: [] });
  await expect(skein.branch(chat, "One", "Uno", member)).rejects.toMatchObject({ status: 404 });
});
