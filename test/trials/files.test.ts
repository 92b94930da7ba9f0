import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { OPERATOR } from "@/lib/domain/principal";
import { DiskFileStore } from "@/lib/platform/node/workspace/disk-file-store";
import { call, done, problem } from "../engine/harness";
import { startWorkspace } from "../workspace/support";
import { trialsIn } from "./support";

const FILES = { "a.txt": "a\n", "b.txt": "b\n", "old/c.txt": "c\n", "old/deep/d.txt": "d\n" };
const LISTING = "find . | sort; grep -r '' . | sort";

function filesIn(folder: string) {
  if (!fs.existsSync(folder)) return {};
  const paths = fs.readdirSync(folder, { recursive: true }) as string[];
  const isFile = (path: string) => fs.statSync(join(folder, path)).isFile();
  return Object.fromEntries(
    paths.filter(isFile).map((path) => [path, fs.readFileSync(join(folder, path), "utf8")]),
  );
}

async function withFiles(env: Record<string, string> = {}) {
  const skein = await startWorkspace(env, { A: done("Old.") });
  const { chat, model } = skein;
  const trials = trialsIn(skein);
  skein.put(FILES);
  await skein.setMode("automatic");
  const child = await chat.start("A", { delivery: "caller" });
  await child.reaches({ status: "completed" });

  /** A trial that has run these commands, with what the last of them printed. */
  async function ran(name: string, ...commands: string[]) {
    const trial = await trials.tryAgain(child, name);
    for (const command of commands) await model.answer(name, call("shell", { command }));
    const { toolAnswers } = await model.answer(name, done("New."));
    await trial.reaches({ status: "completed" });
    const held = () => filesIn(join(skein.data, "workspaces", trial.id, "files"));
    return { ...trial, printed: toolAnswers.at(-1)!, held };
  }
  const adopted = () => child.reaches({ openedBy: "adoption", status: "completed" });
  return { ...skein, ...trials, child, ran, adopted, files: () => filesIn(skein.folder) };
}

describe.for([
  ["simulated", {}],
  ["real", { SKEIN_SHELL: "real" }],
] as const)("in the %s shell", ([, env]) => {
  test.for([
    "echo new >> a.txt; rm b.txt; mkdir -p new/empty; echo e > new/e.txt",
    "mv old moved; mv a.txt b.txt; mkdir old; echo again > old/c.txt",
    "rm -r old a.txt; echo file > old; mkdir a.txt; echo inner > a.txt/inner",
    "echo x > a.txt/x; echo x > old; mkdir b.txt; rmdir old; cp -r old/deep .; sed -i s/d/e/ deep/d.txt",
  ])("a trial's copy acts as the workspace does, and is applied whole: %s", async (command) => {
    const [tried, direct] = [await withFiles(env), await withFiles(env)];
    const trial = await tried.ran("T", command, LISTING);
    expect(tried.files()).toEqual(FILES);
    await direct.sh(command);
    const expected = await direct.sh(LISTING);
    expect(trial.printed).toContain(expected);
    await tried.restart();
    await tried.adopt(trial);
    await tried.adopted();
    expect(await tried.sh(LISTING)).toBe(expected);
    expect(trial.held()).toEqual({});
  });

  test("a change in the chat is a conflict only for a file that the trial changed", async () => {
    const { ran, put, adopt, adopted, files, changes, child } = await withFiles(env);
    const first = await ran("T", "echo t > a.txt; rm b.txt; echo t > n.txt; echo t > free.txt");
    const second = await ran("U", "echo u > old/c.txt");
    const edits = { "a.txt": "chat a\n", "b.txt": "chat b\n", "n.txt": "chat n\n" };
    put(edits);
    await expect(adopt(first)).rejects.toMatchObject(problem(409, /"b.txt".*"a.txt".*"n.txt"/));
    expect(files()).toEqual({ ...FILES, ...edits });
    expect(await child.state()).toMatchObject({ activationNumber: 1 });
    expect(await changes(first)).toMatchObject([
      { path: "a.txt", kind: "changed", isConflict: true },
      { path: "b.txt", kind: "removed", isConflict: true },
      { path: "n.txt", isConflict: true },
      { path: "free.txt", kind: "added", isConflict: false },
    ]);
    await adopt(second);
    await adopted();
    expect(files()).toEqual({ ...FILES, ...edits, "old/c.txt": "u\n" });
    expect(await changes(second)).toMatchObject([{ diff: { hunks: [{ lines: ["-c", "+u"] }] } }]);
  });
});

test("content decides what has changed, whatever a file's size and time", async () => {
  const { ran, put, adopt, adopted, files, folder } = await withFiles({ SKEIN_SHELL: "real" });
  const a = join(folder, "a.txt");
  fs.utimesSync(a, 1, 1);
  const sameTime = "touch -r a.txt /tmp/t; echo t > a.txt; touch -r /tmp/t a.txt";
  const trial = await ran("T", `${sameTime}; echo t > b.txt; echo c > old/c.txt`);
  put({ "a.txt": "x\n", "b.txt": "b\n", "old/c.txt": "chat\n" });
  fs.utimesSync(a, 1, 1);
  await expect(adopt(trial)).rejects.toMatchObject(problem(409, /began: "a.txt"\.$/));
  put({ "a.txt": "a\n" });
  await adopt(trial);
  await adopted();
  expect(files()).toEqual({ ...FILES, "a.txt": "t\n", "b.txt": "t\n", "old/c.txt": "chat\n" });
});

test("a trial holds only the files that it writes, until it is discarded or its chat deleted", async () => {
  const { ran, discard, data, chat, chats, engine, workspaces } = await withFiles();
  const reader = await ran("T", "cat a.txt old/c.txt");
  expect(reader.printed).toContain("a\nc");
  expect(fs.existsSync(join(data, "workspaces", reader.id))).toBe(false);
  const [first, second] = [await ran("U", "echo u > a.txt"), await ran("V", "echo v > a.txt")];
  expect(first.held()).toEqual({ "a.txt": "u\n" });
  const { entries } = await engine().files.list(OPERATOR, first.id, "");
  expect(entries.map(({ path }) => path)).toEqual(["old", "a.txt", "b.txt"]);
  await discard(first);
  expect([first.held(), second.held()]).toEqual([{}, { "a.txt": "v\n" }]);
  await chats().remove(OPERATOR, chat.id);
  await workspaces().whenRemovalsDone();
  expect(filesIn(join(data, "workspaces"))).toEqual({});
});

test("a crash between two files is made good before the child's new run settles", async () => {
  const { ran, adopt, adopted, files, crash, compare, child, put } = await withFiles();
  const trial = await ran("T", "echo t >> a.txt; echo t >> b.txt");
  // oxlint-disable-next-line typescript/unbound-method -- The spy passes `this` on.
  const { move } = DiskFileStore.prototype;
  const moves = vi.spyOn(DiskFileStore.prototype, "move");
  moves.mockImplementationOnce(move).mockImplementationOnce(() => new Promise(() => {}));
  void adopt(trial);
  await vi.waitUntil(() => moves.mock.calls.length === 2);
  moves.mockRestore();
  expect(await child.state()).toMatchObject({ status: "queued" });
  await crash();
  await adopted();
  expect(files()).toEqual({ ...FILES, "a.txt": "a\nt\n", "b.txt": "b\nt\n" });
  expect((await compare(child)).trials).toMatchObject([{ state: "adopted", filesError: null }]);
  put({ "a.txt": "later\n" });
  await adopt(trial);
  expect(files()["a.txt"]).toBe("later\n");
});

test.for([
  ["echo t > a.txt", "a.txt", /more than one.*"a.txt"/],
  ["rm -r old; echo t > old", "old/new.txt", /more than one.*"old"/],
] as const)("two trials that clash are not adopted together: %s", async ([command, path, why]) => {
  const { ran, chat, model, tryAgain, adopt, files } = await withFiles();
  const first = await ran("T", command);
  const other = await chat.start("A", { delivery: "caller" });
  const second = await tryAgain(other, "U");
  await model.answer("U", call("write_file", { path, content: "u" }));
  await model.answer("U", done("New."));
  await chat.rests();
  await expect(adopt(first, second)).rejects.toMatchObject(problem(409, why));
  expect(files()).toEqual(FILES);
});
