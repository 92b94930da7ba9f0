import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { createClient } from "@libsql/client";
import { pack } from "tar-stream";
import { beforeAll, expect, test, vi } from "vitest";
import { ROOT, tempFolder } from "@/e2e/support/process";
import { MANIFEST } from "@/lib/platform/node/backup/layout";
import { restoreBackup } from "@/lib/platform/node/backup/restore";
import { writeBackup } from "@/lib/platform/node/backup/write";
import { openStorage } from "@/lib/platform/node/core";
import { parseSettings } from "@/lib/platform/node/settings";
import { withReadOnlyDatabase } from "@/lib/platform/node/storage/attached";
import { DataFolder } from "@/lib/platform/node/storage/data-folder";
import { openDatabase } from "@/lib/platform/node/storage/database";
import { withScratchFolder } from "@/lib/platform/node/storage/scratch-folder";

const migrationsFolder = join(ROOT, "drizzle");
const FROM_THE_FUTURE = "insert into __drizzle_migrations (hash, created_at) values ('', 9e12)";

/** As a crash leaves it: with the last writes only in the log. */
async function crashedData(...statements: string[]) {
  const [live, dataFolder] = [tempFolder(), join(tempFolder(), "my data #1")];
  const database = await openDatabase({ url: `file:${live}/skein.db` }, migrationsFolder);
  await database.write(statements.map((sql) => ({ sql, args: [] })));
  fs.cpSync(live, dataFolder, { recursive: true });
  database.close();
  fs.mkdirSync(join(dataFolder, "workspaces/chat"), { recursive: true });
  fs.writeFileSync(join(dataFolder, "workspaces/chat/noise"), randomBytes(600_000));
  fs.writeFileSync(join(dataFolder, "secret"), randomBytes(20).toString("hex"));
  return { dataFolder, databaseFile: join(dataFolder, "skein.db") };
}
type Data = Awaited<ReturnType<typeof crashedData>>;

const noting = (text: string) => crashedData(`create table note as select '${text}' as text`);
const noteIn = async (file: string) =>
  (await withReadOnlyDatabase(file, "none", (query) => query("select text from note")))[0]!.text;

/** Without SQLite's index of its log, which every reader writes to. */
function contentsOf(folder: string) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).toSorted();
  return names
    .filter((name) => !name.endsWith("-shm") && fs.lstatSync(join(folder, name)).isFile())
    .map((name) => [name, fs.readFileSync(join(folder, name), "base64")]);
}

async function backUp(data: Data, warn = vi.fn()) {
  const file = join(tempFolder(), "backup.tar.gz");
  await writeBackup({ ...data, file, warn });
  return file;
}

const restore = (file: string, data: Data) =>
  restoreBackup({
    ...data,
    file,
    migrationsFolder,
    keepsAccess: false,
    signal: new AbortController().signal,
  });

const start = ({ dataFolder }: Data) =>
  openStorage(parseSettings({ SKEIN_DATA: dataFolder }), ROOT);

test("files come back as they were, links are not followed, and what is left out is named", async () => {
  const data = await noting("saved");
  const outside = tempFolder();
  const at = (folder: string, name: string) => join(folder, "workspaces/chat", name);
  const longName = `${"東".repeat(80)}\n.sh`;
  fs.writeFileSync(join(outside, "private"), "");
  fs.writeFileSync(at(data.dataFolder, longName), "echo", { mode: 0o755 });
  fs.utimesSync(at(data.dataFolder, longName), 1000.5, 1000.5);
  fs.writeFileSync(at(data.dataFolder, "blank"), "");
  fs.mkdirSync(at(data.dataFolder, "empty"));
  fs.symlinkSync(outside, at(data.dataFolder, "link"));
  execFileSync("mkfifo", [at(data.dataFolder, "pipe")]);
  const before = contentsOf(data.dataFolder);
  const warn = vi.fn();
  const file = await backUp(data, warn);
  expect(contentsOf(data.dataFolder)).toEqual(before);
  expect(warn.mock.calls).toEqual([["workspaces/chat/pipe", expect.stringContaining("left out")]]);
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);

  const target = { dataFolder: tempFolder(), databaseFile: join(tempFolder(), "other.db") };
  fs.writeFileSync(target.databaseFile, "");
  expect((await restore(file, target)).keptIn).toEqual([]);
  expect(await noteIn(target.databaseFile)).toBe("saved");
  expect(contentsOf(target.dataFolder)).toEqual(before.filter(([name]) => !name!.includes(".db")));
  const script = fs.statSync(at(target.dataFolder, longName));
  expect([script.mode & 0o100, script.mtimeMs]).toEqual([0o100, 1_000_500]);
  expect(fs.readlinkSync(at(target.dataFolder, "link"))).toBe(outside);
  expect(fs.readdirSync(at(target.dataFolder, "empty"))).toEqual([]);
});

let good: Buffer;
let inUse: Data;
beforeAll(async () => {
  good = fs.readFileSync(await backUp(await noting("saved")));
  inUse = await noting("in use");
});

function saved(bytes: Uint8Array | string) {
  const file = join(tempFolder(), "given");
  fs.writeFileSync(file, bytes);
  return file;
}

async function archiveOf(...entries: [header: { name: string } & object, content?: string][]) {
  const archive = pack();
  for (const [header, content = ""] of entries) archive.entry(header, content);
  archive.finalize();
  return gzipSync(await buffer(archive as AsyncIterable<Buffer>));
}
const labelled = (...entries: Parameters<typeof archiveOf>) =>
  archiveOf(
    [{ name: MANIFEST.name }, MANIFEST.text],
    [{ name: "workspaces", type: "directory" } as never],
    ...entries,
  );

test("a restore keeps all that it replaces, the database's log included", async () => {
  const data = await noting("replaced");
  const before = contentsOf(data.dataFolder);
  const [keptIn] = (await restore(saved(good), data)).keptIn;
  expect(contentsOf(keptIn!)).toEqual(before);
  expect(await noteIn(data.databaseFile)).toBe("saved");
});

test.each<[string, () => any, RegExp]>([
  ["an empty file", () => "", /not a Skein backup/],
  ["a bare database", () => fs.readFileSync(inUse.databaseFile), /not a Skein backup/],
  ["another archive", () => archiveOf([{ name: "skein.db" }]), /not a Skein backup/],
  ["half a backup", () => good.subarray(0, good.length / 2), /damaged/],
  ["a backup without its last byte", () => good.subarray(0, -1), /damaged/],
  ["a flipped bit", () => good.map((byte, at) => byte ^ Number(at === 300_000)), /damaged/],
  ["a backup of no database", () => labelled([{ name: "skein.db" }, "text"]), /no Skein database/],
  ["a path that leads out", () => labelled([{ name: "workspaces/../../secret2" }, "x"]), /damaged/],
  [
    "a path through a link",
    () =>
      labelled(
        [{ name: "workspaces/link", type: "symlink", linkname: inUse.dataFolder } as never],
        [{ name: "workspaces/link/planted" }, "x"],
      ),
    /ENOTDIR|ELOOP/,
  ],
  [
    "a later format",
    () => archiveOf([{ name: MANIFEST.name }, '{ "format": 2 }']),
    /newer release/,
  ],
  [
    "a newer release's backup",
    async () => fs.readFileSync(await backUp(await crashedData(FROM_THE_FUTURE))),
    /newer release/,
  ],
])("restoring %s is refused, and changes nothing", async (_, bytes, why) => {
  const before = contentsOf(inUse.dataFolder);
  await expect(restore(saved(await bytes()), inUse)).rejects.toThrow(why);
  expect(contentsOf(inUse.dataFolder)).toEqual(before);
});

test("a backup removes the scratch folder that a power cut left, but none that is in use", async () => {
  const folder = tempFolder();
  fs.mkdirSync(join(folder, ".skein-scratch-abandoned"));
  fs.writeFileSync(join(folder, ".skein-scratch-abandoned/skein.db"), "a copy");
  await withScratchFolder(folder, async (busy) => {
    await writeBackup({ ...inUse, file: join(folder, "backup"), warn: vi.fn() });
    expect(fs.existsSync(busy)).toBe(true);
  });
  expect(fs.readdirSync(folder)).toEqual(["backup"]);
});

test("after a restore that was cut short, Skein starts only once it has been repeated", async () => {
  const data = await noting("replaced");
  const die = () => new DataFolder(data.dataFolder).whileRestoring(() => fs.rmSync("no such file"));
  expect(die).toThrow("ENOENT");
  await expect(start(data)).rejects.toThrow("cut short");
  await restore(saved(good), data);
  await (await start(data)).close();
  expect(fs.existsSync(join(data.dataFolder, "backups"))).toBe(false);
});

test("a database from a newer release is refused, and neither it nor its log changes", async () => {
  const data = await crashedData(FROM_THE_FUTURE);
  const before = contentsOf(data.dataFolder);
  await expect(start(data)).rejects.toThrow("newer release");
  expect(contentsOf(data.dataFolder)).toEqual(before);
});

test("a database that a newer release closed cleanly is refused with no file added", async () => {
  const data = await crashedData(FROM_THE_FUTURE);
  const storage = createClient({ url: pathToFileURL(data.databaseFile).href });
  await storage.execute("pragma wal_checkpoint(truncate)");
  const dataFolder = tempFolder();
  const databaseFile = join(dataFolder, "skein.db");
  fs.copyFileSync(data.databaseFile, databaseFile);
  storage.close();
  const before = contentsOf(dataFolder);
  await expect(start({ dataFolder, databaseFile })).rejects.toThrow("newer release");
  expect(contentsOf(dataFolder)).toEqual(before);
});

test("nothing is migrated if the backup before it cannot be written", async () => {
  const data = await crashedData(
    "delete from __drizzle_migrations where rowid = (select max(rowid) from __drizzle_migrations)",
  );
  fs.writeFileSync(join(data.dataFolder, "backups"), "in the way");
  const before = contentsOf(data.dataFolder);
  await expect(start(data)).rejects.toThrow("nothing was migrated");
  expect(contentsOf(data.dataFolder)).toEqual(before);
});
