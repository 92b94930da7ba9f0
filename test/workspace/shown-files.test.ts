import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { finalAnswerOf } from "@/cli/output";
import { PNG } from "@/e2e/support/files";
import { OPERATOR } from "@/lib/domain/principal";
import { newShare } from "@/lib/domain/shares";
import { drawableSvg } from "@/lib/domain/svg";
import { sha256Hex } from "@/lib/util/digest";
import { call, delegate, done, problem, type TestSession } from "../engine/harness";
import { startWorkspace } from "./support";

const chart = (url: string) =>
  `\`\`\`vega-lite\n${JSON.stringify({ data: { url }, layer: [{ data: { values: [1] }, mark: "point" }] })}\n\`\`\``;
const kept = (address: string, path: string, text: string) => ({
  address,
  path,
  digest: sha256Hex(text),
  size: text.length,
});

async function start(limits = {}) {
  const skein = await startWorkspace({}, {}, { limits });
  const { chat, model } = skein;
  const lastReply = async (of: TestSession = chat) =>
    (await of.messages()).findLast(({ role }) => role === "assistant")!;
  return {
    ...skein,
    lastReply,
    /** Has the chat's agent give these replies in one turn, and returns the files of the first. */
    say: async (text: string, ...mends: string[]) => {
      await chat.send("Show me.");
      for (const reply of [text, ...mends]) await model.answer("chat", reply);
      await chat.rests();
      return (await chat.messages()).findLast((message) => message.text === text)!.notes.files;
    },
    async startChild(label: string, more = {}) {
      await chat.send("Delegate.");
      await model.answer("chat", delegate(label, more));
      await model.answer("chat", "Started.");
      const { children } = await skein.sessions().children(OPERATOR, chat.id);
      return skein.session(children.at(-1)!.id);
    },
    async link(terms: object, sessionId = chat.id) {
      const share = await skein.engine().shares.create(OPERATOR, sessionId, newShare.parse(terms));
      return { ...share, kind: "link" as const, files: share.files.map(({ path }) => path) };
    },
    async read(reader: any, path: string, text: string, id = chat.id) {
      const bytes = await skein.engine().files.read(reader, id, { path, digest: sha256Hex(text) });
      return Buffer.from(bytes).toString();
    },
  };
}

test("a reply keeps the files that it names, however it writes their addresses", async () => {
  const skein = await start();
  const names = ["a.csv", "net sales (1).csv", "50%.csv", "in/é.csv", "rows.csv", "code.csv"];
  skein.put(Object.fromEntries(names.map((name, at) => [name, `file ${at}`])));
  const addresses = [
    ["a.csv", 0],
    ["./a.csv#L2", 0],
    ["a.csv:12", 0],
    ["sandbox:/workspace/a.csv", 0],
    ["sandbox:/mnt/data/a.csv", 0],
    ["file:///workspace/a.csv", 0],
    ["net sales (1).csv", 1],
    ["net%20sales%20(1).csv", 1],
    ["50%.csv", 2],
    ["/workspace/in/%C3%A9.csv", 3],
  ] as const;
  const files = await skein.say(
    [
      addresses.map(([address]) => `- [it](${address})`).join("\n"),
      "| [it][ref] |\n| - |",
      "[ref]: <in/é.csv>",
      chart("rows.csv"),
      "`[no](code.csv)` $f[x](code.csv)$ a[i](x) [About](/about) [in](in) [web](example.com) [top](#top)",
      "![far](https://example.com/code.csv)\n\n```\n[no](code.csv)\n```",
    ].join("\n\n"),
  );
  expect(files).toEqual(
    [...addresses, ["in/é.csv", 3] as const, ["rows.csv", 4] as const].map(([address, at]) =>
      kept(address, names[at]!, `file ${at}`),
    ),
  );

  fs.rmSync(join(skein.folder, "a.csv"));
  await skein.crash();
  expect(await skein.read(OPERATOR, "a.csv", "file 0")).toBe("file 0");
  await expect(skein.read(OPERATOR, "code.csv", "file 5")).rejects.toMatchObject({ status: 404 });
});

test("an image is known by its content, and is noted with its size", async () => {
  const skein = await start();
  const svg = `<?xml version="1.0"?>\n<!-- ${"long ".repeat(400)} -->\n<svg viewBox="0 0 30 20"></svg>`;
  skein.put({ photo: PNG, "a.svg": svg, "page.svg": "<html><svg width='1' height='1'/></html>" });
  const files = await skein.say("![](photo) ![](a.svg) ![](page.svg)");
  expect(files!.map((file: any) => file.image)).toEqual([
    { width: PNG.readUInt32BE(16), height: PNG.readUInt32BE(20) },
    { width: 30, height: 20 },
    undefined,
  ]);
  expect(drawableSvg(Buffer.from(svg))).toContain(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox',
  );
});

test("a chat's model gets one chance to mend a reply, and then is only told", async () => {
  const skein = await start();
  const { chat, model } = skein;
  await chat.send("Show me.");
  await model.answer("chat", "![](gone.png) [it](../../x.csv)\n\n```vega-lite\n{\n```");
  const mending = JSON.stringify((await model.answer("chat", "![](again.png)")).body.messages);
  for (const words of [
    /gone.png.* is not a file/,
    /x.csv.* is outside/,
    /Chart 1 .*not valid JSON/,
  ]) {
    expect(mending).toMatch(words);
  }
  await chat.rests();
  expect((await skein.lastReply()).notes.files).toEqual([
    { address: "again.png", unavailable: "missing" },
  ]);
  expect(await chat.texts()).toHaveLength(3);
  const messages = await chat.messages();
  expect(finalAnswerOf({ messages, next: null })).toMatch(/gone.png[^]*again.png/);

  await skein.crash();
  await chat.send("And?");
  const { messages: sent } = (await model.answer("chat", "Sorry.")).body;
  expect(JSON.stringify(sent).match(/again.png[\\"]+ is not a file/g)).toHaveLength(1);
  expect(JSON.stringify(sent.at(-1))).toContain("And?");
});

test("a link to code or to a site's page buys no model call, and one to a download does", async () => {
  const { say, model } = await start();
  const files = await say(
    "[a](/guide) [b](#part) [c](src/file.ts:12) [d](CONTRIBUTING.md) [e](/docs/index.html)",
  );
  expect(files).toHaveLength(3);
  await say("[it](out.xlsx)", "Sorry.");
  await say("[it](/workspace/notes.md)", "Sorry.");
  expect(model.requests("chat")).toHaveLength(5);
});

test.each([{ budgetCalls: 1 }, { maxSteps: 1 }, { dailyTokens: 1 }])(
  "a reply that is the last allowed by %o ends its turn unmended",
  async (limits) => {
    const { say, chat } = await start(limits);
    await say("![](gone.png)");
    expect(await chat.state()).toMatchObject({ status: "idle", pause: null, error: null });
  },
);

test("a reply is stored although its file cannot be kept", async () => {
  const skein = await start();
  skein.put({ "a.csv": "long enough" });
  await skein.engine().trees.withSession(skein.chat.id, async ({ tree }) => {
    const workspace = skein.workspaces().usedBy(tree.root);
    Object.assign(workspace, { limits: { ...workspace.limits, snapshotBytes: 5 } });
    expect(await skein.say("[it](a.csv)")).toEqual([{ address: "a.csv", unavailable: "not-kept" }]);
  });
  await skein.chat.send("Why?");
  expect(JSON.stringify((await skein.model.next("chat")).body)).toContain("5 B of snapshots");
});

test("a result shows what its own reply has just written, and its parent can repeat the link", async () => {
  const skein = await start();
  const { chat, model } = skein;
  const child = await skein.startChild("A");
  await model.answer("A", call("shell", { command: "mkdir a && cd a" }));
  await model.answer("A", done("[it](typo.csv)"));
  const calls = [
    ["write_file", { path: "out.csv", content: "first" }],
    ["final_output", { summary: "[it](out.csv)" }],
  ] as [string, unknown][];
  expect((await model.answer("A", { calls })).toolAnswers.at(-1)).toMatch(/Refused[^]*typo.csv/);
  const files = [kept("out.csv", "a/out.csv", "first")];
  await model.answer("chat", "[it](out.csv)");
  await chat.rests();

  expect((await skein.lastReply()).notes.files).toEqual(files);
  expect((await skein.lastResult(child)).notes.files).toEqual(files);
  await skein.crash();
  const { children } = await skein.sessions().children(OPERATOR, chat.id);
  expect(children[0]).toMatchObject({ preview: { files }, rejectedResults: 0 });
});

test("an agent that may not read files cannot show one, and a second broken result is accepted", async () => {
  const skein = await start();
  skein.put({ "secret.csv": "secret" });
  await skein.startChild("A", { tools: ["list_files"] });
  await skein.model.answer("A", done("[it](secret.csv)"));
  await skein.model.answer("chat", "Read.");
  await skein.startChild("B");
  await skein.model.answer("B", done("[it](gone.csv)"));
  await skein.model.answer("B", done("[it](gone.csv)"));
  await skein.model.answer("chat", "Read.");
  const { children } = await skein.sessions().children(OPERATOR, skein.chat.id);
  expect(children.map(({ preview }) => preview!.files)).toEqual([
    [{ address: "secret.csv", unavailable: "forbidden" }],
    [{ address: "gone.csv", unavailable: "missing" }],
  ]);
  await expect(skein.read(OPERATOR, "secret.csv", "secret")).rejects.toMatchObject({ status: 404 });
});

test("a branch shows what its inherited replies did, after its original is deleted", async () => {
  const skein = await start();
  for (const text of ["first", "second"]) {
    skein.put({ "a.csv": text });
    await skein.say(`[${text}](a.csv)`);
  }
  const request = { id: "again", seq: (await skein.lastReply()).seq! };
  const { id } = await skein.engine().branches.create(OPERATOR, skein.chat.id, request);
  await skein.chats().remove(OPERATOR, skein.chat.id);
  await skein.workspaces().whenRemovalsDone();
  expect(await skein.read(OPERATOR, "a.csv", "first", id)).toBe("first");
  expect(skein.storedSnapshots()).toEqual([sha256Hex("first")]);
});

test("a link serves the versions of a ticked file that its own pages show, and no others", async () => {
  const skein = await start();
  const { chat, model } = skein;
  const show = (text: string) => {
    skein.put({ "a.csv": text, "private.csv": `private ${text}` });
    return "[a](a.csv) [p](private.csv)";
  };
  await skein.say(show("reply"));
  const child = await skein.startChild("A");
  await model.answer("A", { text: show("transcript"), ...call("list_files", {}) });
  await expect.poll(async () => (await child.messages()).at(-1)!.role).toBe("tool");
  await model.answer("A", done(show("result")));
  await model.answer("chat", "Read.");
  await chat.rests();
  fs.rmSync(join(skein.folder, "a.csv"));
  const offered = await skein.engine().shares.shownFiles(OPERATOR, chat.id);
  expect(offered.map(({ path }) => path)).toEqual(["a.csv", "private.csv"]);

  const files = ["a.csv"];
  const links = [
    [await skein.link({ files }), ["reply", "transcript", "result", "later"]],
    [await skein.link({ files, live: false }), ["reply", "transcript", "result"]],
    [await skein.link({ files, childTranscripts: false }), ["reply", "result", "later"]],
    [await skein.link({ files }, child.id), ["transcript", "result"]],
    [await skein.link({ detail: "full" }), []],
  ] as const;
  await skein.say(show("later"));

  const versions = ["reply", "transcript", "result", "later"];
  for (const [link, served] of links) {
    const id = link.sessionId;
    const read = (path: string, text: string) => skein.read(link, path, text, id).catch(() => []);
    const tried = versions.flatMap((text) => [
      read("a.csv", text),
      read("a.csv", `private ${text}`),
      read("private.csv", `private ${text}`),
    ]);
    expect((await Promise.all(tried)).flat()).toEqual(served);

    const shown = JSON.stringify([
      await skein.sessions().messages(link, id, { view: "all", limit: 100 }),
      await skein.sessions().children(link, id),
    ]);
    expect(shown).toContain('{"address":"private.csv","unavailable":"not-shared"}');
    for (const text of versions) {
      expect(shown).not.toContain(sha256Hex(`private ${text}`));
      if (shown.includes(sha256Hex(text))) expect(served).toContain(text);
    }
  }
  const afterFreezing = skein.engine().files.read(links[1][0], chat.id, { path: "a.csv" });
  await expect(afterFreezing).rejects.toMatchObject(problem(404, /does not exist/));
});
