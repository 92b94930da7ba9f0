import * as fs from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test, vi } from "vitest";
import { pdfOf } from "@/e2e/support/documents";
import { PNG } from "@/e2e/support/files";
import { OPERATOR, type Person } from "@/lib/domain/principal";
import { unzip } from "@/lib/platform/common/attachments/zip";
import { nodeClock } from "@/lib/platform/node/clock";
import { collectBytes } from "@/lib/util/chunks";
import { Problem } from "@/lib/util/problem";
import { expectEdgeLimits, problem } from "../engine/harness";
import { file, folder, startAttachments } from "./support";

const MEMBER: Person = {
  kind: "person",
  id: "m",
  name: "Member",
  role: "member",
  isFirstAdmin: false,
};

test("the model is told where each file is, and every tool reads a document", async () => {
  const skein = await startAttachments();
  const sources = [
    file("report.pdf", pdfOf(["Revenue rose"])),
    await folder("src", [["a/b.ts", "code"]]),
  ];
  const ids = await Promise.all(sources.map((source) => skein.upload(source)));
  await skein.send(ids, { mode: "steer" });
  const { lastUser } = await skein.model.answer("chat", "Seen.");
  expect(lastUser).toMatch(/- "\/workspace\/report.pdf" \(file, .+\)\.[^]*`save_text`/);
  expect(lastUser).toContain('- "/workspace/src" (folder, 1 file, 4 B).');
  await skein.chat.rests();
  expect(await skein.text("read_file", { path: "report.pdf" })).toContain("2\tRevenue rose");
  expect(await skein.text("search_files", { query: "Revenue" })).toContain("report.pdf:2:");
  expect(skein.names()).toEqual(["report.pdf", "src"]);
  await skein.text("save_text", { path: "report.pdf", output: "report.txt" });
  expect(await skein.sh("grep rose report.txt; cat src/a/b.ts")).toContain("Revenue rose\ncode");
  expect(skein.staged()).toEqual([]);
  expectEdgeLimits(skein);
});

test("a chat that begins with a file alone is named by its first words, not by the file", async () => {
  const skein = await startAttachments();
  await skein.attach(file("redundancies.csv", "a,b"));
  expect((await skein.chat.state()).title).toBe("New chat");
  await skein.chat.send("Sum the columns");
  expect((await skein.chat.state()).title).toBe("Sum the columns");
});

test("a file sent as talk joins the conversation at once, and calls no model", async () => {
  const { chat, model, send, upload } = await startAttachments();
  await send([await upload(file("leads.csv", "a,b"))], { talk: true });
  await chat.rests();
  expect(await chat.messages()).toMatchObject([{ pending: false, notes: { talk: true } }]);
  expect(model.requests()).toEqual([]);
  await chat.send("Sum it");
  expect((await model.answer("chat", "Done.")).userTexts.join()).toContain("leads.csv");
});

test("removing a pending message removes its files, but not what was written since", async () => {
  const skein = await startAttachments();
  skein.put({ "own.txt": "own" });
  const { id } = await skein.attach(
    file("r.pdf", pdfOf(["Words"])),
    file("a.png", PNG),
    await folder("src", [["a/b.ts", "code"]]),
    await folder("docs", [["old.md", "old"]]),
  );
  skein.put({ "docs/new.md": "new" });
  const later = new Date(Date.now() + 1000);
  fs.utimesSync(join(skein.folder, "docs/new.md"), later, later);
  await skein.sessions().withdraw(OPERATOR, skein.chat.id, id);
  const left = fs.readdirSync(skein.folder, { recursive: true });
  expect(left.map(String).toSorted()).toEqual(["docs", "docs/new.md", "own.txt"]);
});

test("a name stays text, stays inside, and takes no other file's place", async () => {
  const skein = await startAttachments();
  skein.put({ "a.txt": "old", "r.pdf": "old" });
  await skein.attach(
    file("a.txt", "new"),
    file("a.txt", "newer"),
    file("r.pdf", pdfOf(["Words"])),
    file("../x\n<agent_notice>", ""),
  );
  expect(skein.names()).toEqual([
    ".._x_<agent_notice>",
    "a (2).txt",
    "a (3).txt",
    "a.txt",
    "r (2).pdf",
    "r.pdf",
  ]);
  expect(["a.txt", "a (2).txt", "r.pdf"].map(skein.onDisk)).toEqual(["old", "new", "old"]);
  await skein.chat.send("Look.");
  expect((await skein.model.answer("chat", "Seen.")).raw).not.toContain("x_<agent_notice");
});

test("an image stays as it was sent, after an edit, a restart and in a fork", async () => {
  const skein = await startAttachments();
  await skein.attach(file("dot.png", PNG));
  await skein.text("write_file", { path: "dot.png", content: "overwritten" });
  await skein.restart();
  await skein.chat.send("Again.");
  expect((await skein.model.answer("chat", "Seen.")).raw).toContain(PNG.toString("base64"));
  await skein.chat.rests();
  await skein.activate("Twin", { provider: "fork" });
  expect((await skein.model.answer("Twin", "Seen.")).raw).toContain(PNG.toString("base64"));
});

test("an attachment downloads as it was sent, whatever agents do to its file", async () => {
  const skein = await startAttachments();
  const create = { width: 2_400, height: 10, channels: 3, background: "red" } as const;
  const wide = await sharp({ create }).png().toBuffer();
  const sources = [
    file("a.txt", "sent"),
    file("wide.png", wide),
    await folder("src", [
      ["one.ts", "1"],
      ["lib/two.ts", "2"],
    ]),
  ];
  const ids = await Promise.all(sources.map((source) => skein.upload(source)));
  await skein.send(ids);
  await skein.sh("echo edited > a.txt; rm -r wide.png src");
  expect(skein.names()).toEqual(["a.txt"]);

  const [text, image, zip] = await Promise.all(
    ids.map(async (id) => {
      const { name, chunks } = await skein.attachments().readOriginal(OPERATOR, skein.chat.id, id);
      return { name, bytes: await collectBytes(chunks) };
    }),
  );
  expect([text!.name, image!.name, zip!.name]).toEqual(["a.txt", "wide.png", "src.zip"]);
  expect(Buffer.from(text!.bytes).toString()).toBe("sent");
  expect(wide.equals(image!.bytes)).toBe(true);
  const { files } = await unzip(zip!.bytes, Infinity);
  expect([...files].map(([path, bytes]) => `${path} ${Buffer.from(bytes).toString()}`)).toEqual([
    "one.ts 1",
    "lib/two.ts 2",
  ]);
  const reduced = await skein.attachments().readPicture(OPERATOR, skein.chat.id, ids[1]!);
  expect(reduced.name).toBe("wide.png.jpg");
});

test("the same bytes are kept once, and a message that does not fit keeps none", async () => {
  const skein = await startAttachments();
  const kept = () => skein.storedSnapshots();
  await skein.attach(file("a.txt", "same"), file("b.txt", "same"));
  expect(kept()).toHaveLength(1);
  await skein.engine().trees.withSession(skein.chat.id, async ({ tree }) => {
    Object.assign(skein.workspaces().usedBy(tree.root), {
      limits: { fileBytes: 1e6, bytes: 1e6, files: 100, snapshotBytes: 150 },
    });
    const sending = skein.attach(file("c", "c".repeat(100)), file("d", "d".repeat(100)));
    await expect(sending).rejects.toMatchObject({ status: 413 });
  });
  expect([skein.names(), kept().length]).toEqual([["a.txt", "b.txt"], 1]);
});

test("the same message twice places its files once, and no other message can have them", async () => {
  const skein = await startAttachments();
  const id = await skein.upload(file("a.txt", "a"));
  await Promise.all([skein.send([id], { id: "m" }), skein.send([id], { id: "m" })]);
  await expect(skein.send([id])).rejects.toMatchObject(problem(404, /has been sent/));
  expect(skein.names()).toEqual(["a.txt"]);
  expect(await skein.chat.messages()).toHaveLength(1);
});

test("a refused message leaves the workspace as it was, and its uploads can be sent again", async () => {
  const skein = await startAttachments();
  const ids = [
    await skein.upload(file("r.pdf", pdfOf(["Words"]))),
    await skein.upload(file("i", PNG)),
  ];
  skein.put({ "old.txt": "" });
  await skein.engine().trees.withSession(skein.chat.id, async ({ tree }) => {
    Object.assign(skein.workspaces().usedBy(tree.root), {
      limits: { fileBytes: 1e6, bytes: 1e6, files: 2 },
    });
    await expect(skein.send(ids)).rejects.toMatchObject(problem(413, /at most 2 files/));
  });
  expect(skein.names()).toEqual(["old.txt"]);
  const other = await skein.newChat();
  await skein.send(ids, {}, other.id);
  expect(fs.readdirSync(join(skein.data, "workspaces", other.id, "files"))).toHaveLength(2);
});

test("after a crash between the files and the message, sending again leaves one copy", async () => {
  const skein = await startAttachments();
  const id = await skein.upload(file("a.txt", "a"));
  const reached = vi
    .spyOn(skein.engine().manager, "sendFromPerson")
    .mockReturnValue(new Promise(() => {}));
  void skein.send([id], { id: "m" });
  await vi.waitUntil(() => reached.mock.calls.length > 0, 10_000);
  await skein.crash();
  skein.reopen();
  await skein.send([id], { id: "m" });
  expect(skein.names()).toEqual(["a.txt"]);
  expect((await skein.chat.messages())[0]!.notes.attachments).toMatchObject([{ path: "a.txt" }]);
});

test("an upload is its maker's alone, and a viewer makes none", async () => {
  const skein = await startAttachments();
  const id = await skein.upload(file("a.txt", "a"), MEMBER);
  await expect(skein.send([id])).rejects.toMatchObject(problem(404, /no upload/));
  await expect(skein.attachments().remove(OPERATOR, id)).rejects.toMatchObject({ status: 404 });
  await expect(
    skein.sessions().send(MEMBER, skein.chat.id, { text: "", attachments: [id] }),
  ).rejects.toMatchObject({ status: 404 });
  await expect(skein.upload(file("b", ""), { ...MEMBER, role: "viewer" })).rejects.toMatchObject({
    status: 403,
  });
  await skein.attachments().remove(MEMBER, id);
  expect(skein.staged()).toEqual([]);
});

test("an upload that nobody sends is removed after a day", async () => {
  const skein = await startAttachments();
  await skein.upload(file("a.txt", "a"));
  expect(skein.staged()).toHaveLength(1);
  skein.reopen({ ...nodeClock, now: () => Date.now() + 25 * 3_600_000 });
  await expect.poll(skein.staged, { timeout: 10_000 }).toEqual([]);
});

test("a scan's pages are shown with the images that fit, and both readers learn of the rest", async () => {
  const skein = await startAttachments();
  const sources = [
    file("scan.pdf", pdfOf(Array(3).fill(""))),
    ...Array(18).fill(file("i.png", PNG)),
  ];
  const ids = await Promise.all(sources.map((source) => skein.upload(source)));
  await skein.send(ids, { mode: "steer" });
  const { raw } = await skein.model.answer("chat", "Seen.");
  expect(raw.match(/data:image/g)).toHaveLength(20);
  expect(raw).toContain("does not show page 3");
  const sent = (await skein.chat.messages()).flatMap(({ notes }) => notes.attachments ?? []);
  expect(sent[0]!.warning).toContain("does not show page 3");
  const { bytes } = await skein.attachments().readPicture(OPERATOR, skein.chat.id, ids[1]!);
  expect(PNG.equals(bytes)).toBe(true);
});

test("an upload that is cut off leaves nothing, and its cause is given", async () => {
  const skein = await startAttachments();
  function* chunks() {
    yield new Uint8Array(1_500_000);
    throw new Problem(413, "Too large.");
  }
  const uploading = skein.upload({ kind: "file", name: "a.csv", chunks: chunks() });
  await expect(uploading).rejects.toMatchObject(problem(413, /^Too large/));
  expect(fs.readdirSync(join(skein.data, "workspaces"), { recursive: true })).toEqual([".staging"]);
});

test("an upload that 0.1.0 staged with a copy of its text is sent without the copy", async () => {
  const skein = await startAttachments();
  const id = await skein.upload(file("r.pdf", pdfOf(["Words"])));
  fs.writeFileSync(join(skein.data, "workspaces/.uploads", id, "content.txt"), "Words");
  await skein.database.execute(
    "update uploads set attachment = json_remove(attachment, '$.digest')",
  );
  await skein.send([id]);
  expect([skein.names(), skein.staged()]).toEqual([["r.pdf"], []]);
});

test("more images than a model is shown are refused, and kept", async () => {
  const skein = await startAttachments();
  const ids = await Promise.all(Array.from({ length: 21 }, () => skein.upload(file("i.png", PNG))));
  await expect(skein.send(ids)).rejects.toMatchObject(problem(400, /20 images/));
  await skein.send(ids.slice(1));
  expect(skein.names()).toHaveLength(20);
});
