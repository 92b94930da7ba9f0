import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { PNG } from "@/e2e/support/files";
import { OPERATOR } from "@/lib/domain/principal";
import { describeChange } from "@/lib/tools/workspace/diff";
import { replaceOnce } from "@/lib/tools/workspace/replace";
import { Workspace } from "@/lib/tools/workspace/workspace";
import { call, done, labels, mentions } from "../engine/harness";
import { startWorkspace } from "./support";

test("a workspace is made by the first write, and goes with its chat", async () => {
  const { invoke, text, folder, data, chat, chats, workspaces, database } = await startWorkspace();
  expect(await text("list_files")).toBe("The folder is empty.");
  expect(await text("read_file", { path: "a.txt" })).toBe('"a.txt" does not exist.');
  expect(fs.existsSync(folder)).toBe(false);

  await invoke("write_file", { path: "/workspace/notes/a.txt", content: "é\n" });
  expect(await text("list_files", { path: "notes" })).toBe("notes/a.txt (3 B)");
  await chats().remove(OPERATOR, chat.id);
  await workspaces().whenRemovalsDone();
  expect(fs.readdirSync(join(data, "workspaces"))).toEqual([".staging"]);
  expect(await database.select("select * from workspaces")).toEqual([]);
});

test("the next start removes the files of a chat deleted just before a crash, and no others", async () => {
  const { invoke, data, chat, crash, workspaces, database } = await startWorkspace();
  await invoke("write_file", { path: "a.txt", content: "a" });
  for (const id of ["deleted", "unknown"]) fs.mkdirSync(join(data, "workspaces", id));
  await database.execute("insert into workspaces values ('deleted')");
  await crash();
  await workspaces().whenRemovalsDone();
  const left = fs.readdirSync(join(data, "workspaces"));
  expect(left.toSorted()).toEqual([".staging", chat.id, "unknown"].toSorted());
});

test("a path that leads out of the workspace is refused by every tool", async () => {
  const { invoke, data } = await startWorkspace();
  const outside = join(data, "outside.txt");
  fs.writeFileSync(outside, "private");
  for (const path of ["../../../outside.txt", outside, "/workspace/../kept"]) {
    for (const [name, args] of Object.entries({
      read_file: {},
      list_files: {},
      search_files: { query: "." },
      write_file: { content: "x" },
      edit_file: { old_text: "private", new_text: "x" },
    })) {
      expect((await invoke(name, { path, ...args })).text).toMatch(/is outside the workspace/);
    }
  }
  expect(fs.readFileSync(outside, "utf8")).toBe("private");
});

test("read_file gives ranges and pages, and reads a file from Windows like any other", async () => {
  const { text, put } = await startWorkspace();
  put({
    "clean.txt": "one\ntwo\nthree\n",
    "windows.txt": "\uFEFFone\r\ntwo\r\nthree\r\n",
    "long.txt": `${"x".repeat(99)}\n`.repeat(1_000),
    "program.bin": new Uint8Array([1, 0, 2]),
  });
  for (const path of ["clean.txt", "windows.txt"]) {
    expect(await text("read_file", { path })).toBe("1\tone\n2\ttwo\n3\tthree");
    expect(await text("search_files", { path, query: "^one$" })).toBe(`${path}:1: one`);
  }
  expect(await text("read_file", { path: "clean.txt", offset: 2, limit: 1 })).toBe(
    "2\ttwo\n[The file has 3 lines. Read on with offset 3.]",
  );
  expect(await text("read_file", { path: "clean.txt", offset: 9 })).toMatch(/only 3 lines/);
  expect(await text("read_file", { path: "long.txt" })).toMatch(/287\tx+\n.*offset 288\.\]$/);
  expect(await text("read_file", { path: "program.bin" })).toMatch(/binary file of 3 B/);
});

test.each([
  ["read_file", { path: "big.log", offset: 200_001 }, "200001\tneedle"],
  ["search_files", { query: "needle" }, "big.log:200001: needle"],
])("many calls of %s at once read a large file two at a time", async (name, args, answer) => {
  const { chat, model, put } = await startWorkspace();
  put({ "big.log": `${"a line\n".repeat(200_000)}needle` });
  let [reading, most] = [0, 0];
  const spy = vi.spyOn(Workspace.prototype, "readChunks");
  onTestFinished(() => spy.mockRestore());
  spy.mockImplementation(async function* (this: Workspace, path) {
    most = Math.max(most, ++reading);
    yield await this.read(path).finally(() => reading--);
  });
  await chat.send("Go on.");
  await model.answer("chat", { calls: Array.from({ length: 5 }, () => [name, args]) });
  const { toolAnswers } = await model.answer("chat", "Done.");
  expect([toolAnswers, most]).toEqual([Array(5).fill(answer), 2]);
});

test("the model sees an image as it was when read, whatever becomes of the file", async () => {
  const { invoke, put, model } = await startWorkspace();
  put({ "chart.jpg": PNG });
  await invoke("read_file", { path: "chart.jpg" });
  await invoke("write_file", { path: "chart.jpg", content: "gone" });
  expect(model.requests().at(-1)!.raw).toContain(`data:image/png;base64,${PNG.toString("base64")}`);
});

test("files are found by glob and by pattern, and no pattern can hold the server", async () => {
  const { text, put } = await startWorkspace();
  put({
    "a.md": "Alpha",
    "src/b.ts": "x\nalpha()",
    "src/deep/c.md": `${"a".repeat(5_000)}!`,
    [`${"a".repeat(200)}.txt`]: "",
    "node_modules/d.md": "alpha",
  });
  expect(await text("list_files", { glob: "*.md" })).toBe("src/deep/c.md (5 kB)\na.md (5 B)");
  expect(await text("list_files", { glob: "src/*.{ts,js}" })).toBe("src/b.ts (9 B)");
  expect(await text("search_files", { query: "alpha", ignore_case: true })).toBe(
    "src/b.ts:2: alpha()\na.md:1: Alpha",
  );
  expect(await text("search_files", { query: "^(a+)+$" })).toBe("No matches.");
  expect(await text("list_files", { glob: `${"*a".repeat(40)}b` })).toBe("No files match.");
  expect(await text("search_files", { query: "alpha(" })).toMatch(/^query: .*Escape/);
  expect(await text("search_files", { query: "a{999}b{999}c{999}" })).toMatch(/too complex/);
});

test("an edit keeps CRLF and the byte-order mark, and is shown as a diff", async () => {
  const { invoke, put, onDisk } = await startWorkspace();
  put({ "a.txt": "\uFEFFone\r\ntwo\r\nthree\r\n" });
  const { notes } = await invoke("edit_file", {
    path: "a.txt",
    old_text: "two\nthree",
    new_text: "$&\n2\nthree",
  });
  expect(onDisk("a.txt")).toBe("\uFEFFone\r\n$&\r\n2\r\nthree\r\n");
  expect(notes.change).toMatchObject({
    added: 2,
    removed: 1,
    hunks: [{ oldStart: 1, lines: [" one", "-two", "+$&", "+2", " three"] }],
  });
});

test("an edit that cannot be made says why, and changes nothing", async () => {
  const { text, put, onDisk } = await startWorkspace();
  put({
    "a.txt": "x = 1\n\tif (x)\n\t\tgo()\nx = 1\n",
    "old.txt": Buffer.from("caf\xe9", "latin1"),
  });
  const edit = (old_text: string, path = "a.txt") =>
    text("edit_file", { path, old_text, new_text: "" });
  expect(await edit("x = 1")).toMatch(/more than once, at lines 1, 4\./);
  expect(await edit("if (x)\n  go()")).toMatch(/first line is at line 2, but the spacing/);
  expect(await edit("absent")).toMatch(/not in the file/);
  expect(await edit("caf", "old.txt")).toMatch(/not UTF-8/);
  put({ "large.txt": "x".repeat(5_000_001) });
  expect(await edit("x", "large.txt")).toMatch(/over 5 MB/);
  expect(await edit("x", "none.txt")).toMatch(/does not exist/);
  expect(onDisk("a.txt")).toBe("x = 1\n\tif (x)\n\t\tgo()\nx = 1\n");
});

test("an edit leaves every other byte alone, whatever the mix of line endings", () => {
  const text = fc.array(fc.constantFrom("a", " ", "\n", "\r\n")).map((bits) => bits.join(""));
  const holds = (before: string, middle: string, after: string) => {
    const old = `<${middle.replaceAll("\r", "")}>`;
    expect(replaceOnce(`${before}<${middle}>${after}`, old, "new")).toBe(`${before}new${after}`);
  };
  fc.assert(fc.property(text, text, text, holds), { seed: 1 });
});

test("a diff deep in a large file has the right line numbers, and a huge one is shortened", () => {
  const lines = labels(100_000, "line ");
  const edited = lines.with(70_000, "new").join("\n");
  expect(describeChange("a", lines.join("\n"), edited)).toMatchObject({
    added: 1,
    shortened: false,
    hunks: [
      { oldStart: 69_998, newStart: 69_998, lines: { 3: "-line 70000", 4: "+new", length: 8 } },
    ],
  });
  const whole = describeChange("a", null, edited);
  expect(whole).toMatchObject({ isNew: true, added: 100_000, removed: 0, shortened: true });
  expect(whole.hunks[0]!.lines).toHaveLength(400);
});

test("children that edit one file side by side lose no edit", async () => {
  const names = labels(20);
  const { chat, put, onDisk } = await startWorkspace(
    {},
    {
      chat: "Noted.",
      "*": ({ agent, called }) =>
        called.length > 0
          ? done("Edited.")
          : call("edit_file", { path: "list.txt", old_text: `${agent}?`, new_text: `${agent}!` }),
    },
  );
  put({ "list.txt": names.map((name) => `${name}?`).join("\n") });
  await Promise.all(names.map((name) => chat.start(name)));
  await chat.rests();
  expect(onDisk("list.txt")).toBe(names.map((name) => `${name}!`).join("\n"));
});

test("a read-only chat reads files and changes none", async () => {
  const { text, put, onDisk, setMode } = await startWorkspace();
  put({ "a.txt": "one" });
  await setMode("read-only");
  expect(await text("write_file", { path: "a.txt", content: "" })).toMatch(/read-only/);
  expect(await text("edit_file", { path: "a.txt", old_text: "o", new_text: "" })).toMatch(
    /read-only/,
  );
  expect(await text("read_file", { path: "a.txt" })).toBe("1\tone");
  expect(onDisk("a.txt")).toBe("one");
});

test("children that touch no file cost the workspace nothing", async () => {
  const { chat, database, data } = await startWorkspace({}, { chat: "Noted.", "*": done("Ok.") });
  await chat.start("A");
  await chat.rests();
  expect(mentions(database.batches.flat(), "workspaces")).toBe(false);
  expect(fs.readdirSync(join(data, "workspaces"))).toEqual([".staging"]);
});
