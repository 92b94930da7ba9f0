import { execFileSync, spawn } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder } from "@/e2e/support/process";
import { WORKSPACE_LIMITS } from "@/lib/domain/files";
import { unzip } from "@/lib/platform/common/attachments/zip";
import { simulatedShell } from "@/lib/platform/common/shell/simulated";
import { DiskFileStore } from "@/lib/platform/node/workspace/disk-file-store";
import { createShellFiles } from "@/lib/tools/shell/shell-files";
import { Workspace } from "@/lib/tools/workspace/workspace";
import { collectBytes, joinBytes, rechunk } from "@/lib/util/chunks";
import { zipChunks } from "@/lib/util/zip";
import { problem } from "../engine/harness";

const bytes = (text: string) => new TextEncoder().encode(text);

async function open(limits = {}) {
  const data = tempFolder();
  const outside = join(data, "outside");
  fs.mkdirSync(outside);
  fs.writeFileSync(join(outside, "secret.txt"), "private");
  const store = new DiskFileStore(join(data, "workspaces"));
  const parts = { store, limits: { ...WORKSPACE_LIMITS, ...limits }, register: async () => {} };
  const workspace = new Workspace("chat", parts);
  await workspace.ensureCreated();
  const folder = join(store.root, workspace.location);
  function expectOutsideUntouched() {
    expect(fs.readdirSync(outside)).toEqual(["secret.txt"]);
    expect(fs.readFileSync(join(outside, "secret.txt"), "utf8")).toBe("private");
  }
  return { workspace, parts, folder, outside, expectOutsideUntouched };
}

test("links and pipes are listed, but never read, written or followed", async () => {
  const { workspace, folder, outside, expectOutsideUntouched } = await open();
  fs.symlinkSync(outside, join(folder, "door"));
  fs.symlinkSync(join(outside, "secret.txt"), join(folder, "soft"));
  fs.linkSync(join(outside, "secret.txt"), join(folder, "hard"));
  execFileSync("mkfifo", [join(folder, "pipe")]);

  expect((await workspace.list("")).map(({ kind }) => kind)).toEqual(Array(4).fill("other"));
  for (const path of ["soft", "hard", "pipe", "door", "door/secret.txt"]) {
    await expect(workspace.read(path)).rejects.toThrow(/link/);
    await expect(workspace.write(path, bytes("x"))).rejects.toThrow(/link/);
  }
  await expect(workspace.list("door")).rejects.toThrow(/link/);
  await expect(workspace.makeFolder("door/new")).rejects.toThrow(/link/);
  await expect(workspace.move("door/secret.txt", "mine")).rejects.toThrow(/link/);
  await workspace.remove("door/secret.txt");
  await workspace.destroy();
  expectOutsideUntouched();
});

test.runIf(process.platform === "linux")(
  "a folder that a program keeps swapping for a link never leads outside",
  async () => {
    const { workspace, folder, outside, expectOutsideUntouched } = await open();
    fs.mkdirSync(join(folder, "real"));
    fs.writeFileSync(join(folder, "real/secret.txt"), "harmless");
    fs.symlinkSync(outside, join(folder, "link"));
    const swap = `for (;;) for (const name of ["real", "link"]) {
      fs.renameSync(name, "spot"); fs.renameSync("spot", name) }`;
    const swapper = spawn(process.execPath, ["-e", swap], { cwd: folder });
    onTestFinished(async () => {
      swapper.kill();
      await once(swapper, "exit");
    });

    const seen = { harmless: 0, refused: 0 };
    while (seen.harmless < 50 || seen.refused < 50) {
      const read = await workspace.read("spot/secret.txt").catch(() => null);
      if (read) expect(new TextDecoder().decode(read)).toBe("harmless");
      seen[read ? "harmless" : "refused"]++;
    }
    expectOutsideUntouched();
  },
);

test("a reader finds the old file or the new one, and a script stays executable", async () => {
  const { workspace, folder } = await open();
  const versions = ["a", "b"].map((letter) => letter.repeat(2_000_000));
  fs.writeFileSync(join(folder, "run.sh"), versions[0]!, { mode: 0o755 });
  let isWriting = true;
  const writes = Promise.all(
    [1, 0, 1, 0, 1].map((at) => workspace.write("run.sh", bytes(versions[at]!))),
  ).finally(() => (isWriting = false));
  while (isWriting) {
    expect(versions.includes(await fs.promises.readFile(join(folder, "run.sh"), "utf8"))).toBe(
      true,
    );
  }
  await writes;
  expect(fs.statSync(join(folder, "run.sh")).mode & 0o100).toBe(0o100);
});

test("a file goes in and out in chunks, with its digest, and a failed write leaves the old one", async () => {
  const { workspace, parts } = await open();
  const place = `${workspace.location}/a/big.bin`;
  const content = randomBytes(2_500_000);
  const uneven = [0, 1, 999_999, 2_100_000].map((at, n, all) => content.subarray(at, all[n + 1]));
  expect(await parts.store.writeChunks(place, uneven)).toEqual({
    size: content.length,
    digest: createHash("sha256").update(content).digest("hex"),
  });
  function* broken() {
    yield content;
    throw new Error("cut off");
  }
  await expect(parts.store.writeChunks(place, broken())).rejects.toThrow("cut off");
  expect(fs.readdirSync(join(parts.store.root, ".staging"))).toEqual([]);
  expect(content.equals(await collectBytes(workspace.readChunks("a/big.bin")))).toBe(true);
  await expect(workspace.readChunks("a").next()).rejects.toThrow('"a" is a folder');
});

test("the limits on size and count hold, also after a restart, and removing makes room", async () => {
  const { workspace, parts } = await open({ fileBytes: 10, bytes: 15, files: 4 });
  const write = (path: string, size: number, to = workspace) =>
    to.write(path, new Uint8Array(size));
  await expect(write("big", 11)).rejects.toMatchObject(problem(413, /10 B for a file/));
  await write("a/one", 10);
  await expect(write("two", 6)).rejects.toMatchObject(problem(413, /at most 15 B/));
  await expect(write("a", 5)).rejects.toMatchObject(problem(409, /is a folder/));
  await expect(write("b/c/two", 0)).rejects.toMatchObject(problem(413, /4 files and folders/));
  await write("two", 5);
  await write("a/one", 10);

  const restarted = new Workspace("chat", parts);
  await expect(write("three", 1, restarted)).rejects.toMatchObject(problem(413, /15 B/));
  await restarted.remove("a");
  await write("b/c/three", 10, restarted);
  await expect(write("x".repeat(300), 0)).rejects.toMatchObject(problem(400, /255 bytes/));
  await expect(write("a/".repeat(65), 0)).rejects.toMatchObject(problem(400, /64 levels/));
});

test("whatever names and permissions a program leaves, they are counted and removed", async () => {
  const { workspace, folder } = await open();
  fs.mkdirSync(join(folder, "shut"));
  fs.writeFileSync(Buffer.concat([Buffer.from(`${folder}/shut/`), Buffer.from([0xff])]), "12345");
  fs.chmodSync(join(folder, "shut"), 0);
  expect(await workspace.recount()).toEqual({ bytes: 5, files: 2 });
  await workspace.destroy();
  await expect(workspace.write("late", bytes(""))).rejects.toThrow(/deleted/);
  expect(fs.existsSync(folder)).toBe(false);
});

test("a command cannot overwrite an edit that came after it read the file", async () => {
  const { workspace } = await open();
  await workspace.write("a.txt", bytes("one"));
  const command = createShellFiles(workspace, false);
  await command.read("a.txt");
  await workspace.write("a.txt", bytes("theirs"));
  await expect(command.write("a.txt", bytes("mine"))).rejects.toThrow(/changed by someone else/);
  expect(await command.read("a.txt")).toEqual(bytes("theirs"));
  await command.write("a.txt", bytes("both"));
});

test("a large file is zipped as its chunks come, between small ones", async () => {
  const content = randomBytes(6_000_000);
  let taken = 0;
  async function* chunks() {
    for await (const chunk of rechunk([content], 500_000)) {
      taken += chunk.length;
      yield chunk;
    }
  }
  const small = (name: string) => ({ name, modifiedAt: 0, bytes: bytes(name) });
  const large = { name: "large", modifiedAt: 0, chunks: chunks(), size: content.length };
  const made: Uint8Array[] = [];
  for await (const chunk of zipChunks([small("a"), large, small("z")])) {
    made.push(chunk);
    expect(taken - joinBytes(made).length).toBeLessThan(content.length / 2);
  }
  const { files } = await unzip(joinBytes(made), Infinity);
  expect([...files.keys()]).toEqual(["a", "large", "z"]);
  expect(content.equals(files.get("large")!)).toBe(true);
});

test("one simulated command at a time reads a very large file, and others go on", async () => {
  const { workspace, folder } = await open();
  fs.writeFileSync(join(folder, "small"), "");
  fs.writeFileSync(join(folder, "large"), "");
  fs.truncateSync(join(folder, "large"), 50_000_001);
  const holding: (() => void)[] = [];
  const shell = simulatedShell("", async ({ script }, files) => {
    await files.read(script);
    if (script === "large") await new Promise<void>((end) => holding.push(end));
    return { output: "", ending: 0 };
  });
  const run = (script: string, signal = new AbortController().signal) =>
    shell.run(workspace, { script, cwd: "", readOnly: true, signal });
  const first = run("large");
  await expect.poll(() => holding.length).toBe(1);
  const stop = new AbortController();
  const [stopped, last] = [run("large", stop.signal), run("large")];
  expect(await run("small")).toMatchObject({ ending: 0 });
  stop.abort("it was stopped");
  expect(await stopped).toMatchObject({ ending: "it was stopped" });
  expect(holding).toHaveLength(1);
  holding[0]!();
  await expect.poll(() => holding.length).toBe(2);
  holding[1]!();
  await Promise.all([first, last]);
});
