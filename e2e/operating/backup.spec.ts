import * as fs from "node:fs";
import { join } from "node:path";
import { createClient } from "@libsql/client";
import { expect, test } from "@playwright/test";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { SEARCH_SCHEMA } from "../../lib/db/search-tables";
import { addPerson } from "../support/people";
import { endProcesses, ROOT, skein, startProcess, succeed, tempFolder } from "../support/process";
import { bearer, startServer } from "../support/server";
import { expectWhole, liveIn, startNewServer, startTeamModel, type Made } from "./lived-in";

const RELEASES = join(import.meta.dirname, "releases");

let model: Awaited<ReturnType<typeof startTeamModel>>;
test.beforeEach(async () => void (model = await startTeamModel()));
test.afterEach(async () => {
  await endProcesses();
  await model.close();
});

const on = (dataDir: string) => ({ env: { SKEIN_DATA: dataDir } });

async function restored(file: string) {
  const dataDir = join(tempFolder(), "data");
  await succeed(skein("restore", "--keep-access", file), on(dataDir));
  return dataDir;
}

async function fixture(version: string) {
  const made: Made = JSON.parse(fs.readFileSync(join(RELEASES, version, "made.json"), "utf8"));
  return { made, dataDir: await restored(join(RELEASES, version, "backup.tar.gz")) };
}

test("a backup of a server at work restores elsewhere, but not under a running server", async () => {
  const server = await startNewServer(model);
  const made = await liveIn(server, model);
  const file = join(tempFolder(), "backup.tar.gz");
  await succeed(skein("backup", file), on(server.dataDir));

  const [again, beneath] = await Promise.all(
    ["backup", "restore"].map((name) => startProcess(skein(name, file), on(server.dataDir)).ended),
  );
  expect(again).toMatchObject({ code: 1, stderr: expect.stringContaining("exists already") });
  expect(beneath).toMatchObject({ code: 1, stderr: expect.stringContaining("Stop it before") });
  await server.json("/api/sessions", { body: { title: "Made after the backup" } });
  await server.kill();

  const copy = await startServer({ dataDir: await restored(file), env: model.env });
  await expectWhole(copy, model, made);

  // A damaged skein.json stops a start, but neither a backup nor the restore that mends it.
  const operatorFile = join(server.dataDir, "skein.json");
  fs.writeFileSync(operatorFile, "{ cut");
  await succeed(skein("backup", `${file}.later`), on(server.dataDir));
  await succeed(skein("restore", file), on(server.dataDir));
  expect(fs.readFileSync(operatorFile, "utf8")).toContain("wiki-server");
});

test("a restore gives back a revoked link or a closed chat only if it is asked to", async () => {
  const server = await startServer({ env: model.env });
  const [owner, reader] = [await addPerson(server), await addPerson(server)];
  const chat = await owner.json("/api/sessions", { body: { visibility: "team" } });
  const path = `/api/sessions/${chat.id}`;
  const share = () => owner.json(`${path}/shares`, { body: { audience: "public" } });
  const [revoked, standing] = [await share(), await share()];
  const { key } = await reader.json("/api/keys", { body: { name: "Script" } });
  const file = join(tempFolder(), "backup.tar.gz");
  await succeed(skein("backup", file), on(server.dataDir));
  await owner.api(`/api/shares/${revoked.id}`, { method: "DELETE" });
  await owner.json(path, { method: "PATCH", body: { visibility: "private" } });
  await server.kill();

  async function restoreTo(dataDir: string, ...options: string[]) {
    const { stdout } = await startProcess(skein("restore", file, ...options), on(dataDir)).ended;
    const copy = await startServer({ dataDir, env: model.env });
    const reads = [revoked.token, standing.token, key].map((token) =>
      copy.request(path, { headers: bearer(token) }),
    );
    const statuses = (await Promise.all(reads)).map(({ status }) => status);
    expect((await copy.api(path)).status).toBe(200);
    await copy.kill();
    return { statuses, stdout };
  }
  expect(await restoreTo(server.dataDir)).toMatchObject({ statuses: [401, 200, 404] });
  const elsewhere = join(tempFolder(), "data");
  expect(await restoreTo(elsewhere)).toEqual({
    statuses: [401, 401, 401],
    stdout: expect.stringMatching(/no data here[^]*--keep-access[^]*reset-password/),
  });
  expect(await restoreTo(elsewhere, "--keep-access")).toMatchObject({ statuses: [200, 200, 200] });
});

test("a backup that is killed with its whole group leaves nothing behind", async () => {
  const { dataDir } = await fixture("0.1.0");
  // It takes no room, and far longer to pack than the test lasts.
  const endless = join(dataDir, "workspaces", "endless");
  fs.writeFileSync(endless, "");
  fs.truncateSync(endless, 2 ** 33);
  const folder = tempFolder();
  const left = () => fs.readdirSync(folder, { recursive: true }).join();
  startProcess(skein("backup", join(folder, "backup.tar.gz")), on(dataDir));
  await expect.poll(left).toContain("draft");
  expect(left()).toContain("skein.db");
  await endProcesses();
  await expect.poll(() => fs.readdirSync(folder)).toEqual([]);
});

for (const version of fs.readdirSync(RELEASES)) {
  test(`data from release ${version} opens whole, and its work goes on`, async () => {
    const { made, dataDir } = await fixture(version);
    await expectWhole(await startServer({ dataDir, env: model.env }), model, made);
  });
}

test("the open chats of someone whom 0.1.0 removed are handed over at the next start", async () => {
  const { made, dataDir } = await fixture("0.1.0");
  const database = createClient({ url: `file:${join(dataDir, "skein.db")}` });
  await database.execute("update sessions set owner_id = 'removed' where root_id = ?", [
    made.survey,
  ]);
  database.close();
  const server = await startServer({ dataDir, env: model.env });
  const { people } = await server.json("/api/people");
  const { ownerId } = await server.json(`/api/sessions/${made.survey}`);
  expect(people).toContainEqual(expect.objectContaining({ id: ownerId, role: "admin" }));
});

/** Replaces the database with one that has had only the first migration, and the same rows. */
async function windBack(file: string) {
  const [first] = readMigrationFiles({ migrationsFolder: join(ROOT, "drizzle") });
  const old = createClient({ url: `file:${file}.old`, concurrency: 1 });
  const names = async (sql: string) =>
    (await old.execute(sql)).rows.map(({ name }) => name as string);
  await old.executeMultiple(`${first!.sql.join("")};
    create table __drizzle_migrations (id serial primary key, hash text not null, created_at numeric);
    pragma foreign_keys = off; attach '${file}' as later`);
  const tables = await names(
    "select name from sqlite_master where type = 'table' and name <> 'sqlite_sequence'",
  );
  await old.executeMultiple(SEARCH_SCHEMA.join(";"));
  for (const table of tables) {
    const columns = await names(`select name from pragma_table_info('${table}', 'main')`);
    const list = columns.map((column) => `"${column}"`).join();
    await old.execute(`insert into main."${table}" (${list}) select ${list} from later."${table}"`);
  }
  await old.executeMultiple(`detach later;
    delete from __drizzle_migrations where created_at > ${first!.folderMillis}`);
  old.close();
  fs.renameSync(`${file}.old`, file);
}

test("a database with only the first migration is backed up, and then upgrades whole", async () => {
  const { made, dataDir } = await fixture("0.1.0");
  await windBack(join(dataDir, "skein.db"));
  await expectWhole(await startServer({ dataDir, env: model.env }), model, made);

  const before = await restored(join(dataDir, "backups", "before-migration-2.tar.gz"));
  const database = createClient({ url: `file:${join(before, "skein.db")}` });
  expect((await database.execute("select * from __drizzle_migrations")).rows).toHaveLength(1);
  expect((await database.execute("select id from sessions")).rows).toContainEqual({
    id: made.survey,
  });
  database.close();
});
