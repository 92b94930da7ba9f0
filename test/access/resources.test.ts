import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eq } from "drizzle-orm";
import { describe, expect, onTestFinished, test } from "vitest";
import { ROOT, tempFolder } from "@/e2e/support/process";
import { Audit } from "@/lib/access/audit";
import { ResourceStore } from "@/lib/access/resource-store";
import { savedWorkflows, type SavedWorkflowRow } from "@/lib/db/schema/workflows";
import { OPERATOR } from "@/lib/domain/principal";
import { NO_VERSION } from "@/lib/domain/resource";
import { ModelPreferences } from "@/lib/models/preferences";
import { nodeClock } from "@/lib/platform/node/clock";
import { openDatabase } from "@/lib/platform/node/storage/database";
import { openStore } from "@/lib/store/store";
import { newId } from "@/lib/util/ids";
import { installation, outcomesOf } from "./installation";

const row = (id: string, creatorId = "ada") => ({
  id,
  name: id,
  creatorId,
  createdAt: 0,
  call: { script: "", args: {} },
});

/** A store that allows each creator two rows. */
async function setUp() {
  const { world, database, audit } = await installation();
  const clock = { ...nodeClock, now: () => world.now };
  const store = new ResourceStore<SavedWorkflowRow>(
    { database, audit, clock },
    {
      table: savedWorkflows,
      noun: "workflow",
      audit: (change, { name }) => ({ action: `workflow.${change}`, target: name }),
      limit: {
        max: 2,
        among: ({ creatorId }) => eq(savedWorkflows.creatorId, creatorId),
        refusal: "Too many.",
      },
    },
  );
  const logged = async () =>
    (await audit.read(OPERATOR, { limit: 10 })).entries
      .map(({ action, target }) => `${action} ${target}`)
      .toReversed();
  const rename = (id: string, name: string, version?: number) =>
    store.put(OPERATOR, id, (stored) => ({ ...stored!, name }), version);
  return { world, database, store, logged, rename };
}

describe("a resource store", () => {
  test("logs each change, and stores none whose entry is refused", async () => {
    const { database, store, logged, rename } = await setUp();
    await store.create(OPERATOR, row("a"));
    await rename("a", "b");
    expect(await store.get("a")).toMatchObject({ name: "b", createdAt: 0 });
    await store.remove(OPERATOR, "a");
    expect(await logged()).toEqual([
      "workflow.added a",
      "workflow.changed b",
      "workflow.deleted b",
    ]);

    const kept = await store.create(OPERATOR, row("kept"));
    await database.run("drop table audit_log");
    const attempts = [
      store.create(OPERATOR, row("new")),
      rename("kept", "renamed"),
      store.remove(OPERATOR, "kept"),
    ];
    expect(await outcomesOf(attempts)).toEqual([500, 500, 500]);
    expect(await store.list()).toEqual([kept]);
  });

  test("takes one of two edits of the same version, and any edit without one", async () => {
    const { store, logged, rename } = await setUp();
    const { version } = await store.create(OPERATOR, row("a"));
    const edits = ["first", "second"].map((name) => rename("a", name, version));
    expect(await outcomesOf(edits)).toEqual(["done", 409]);
    await expect(store.remove(OPERATOR, "a", version)).rejects.toThrow(
      "Someone else has changed this workflow in the meantime",
    );
    expect(await logged()).toEqual(["workflow.added a", "workflow.changed first"]);
    expect(await rename("a", "third")).toMatchObject({ name: "third" });
  });

  test("says that a name is in use when it is given to something new", async () => {
    const { store } = await setUp();
    const { version } = await store.create(OPERATOR, row("a"));
    await expect(store.create(OPERATOR, row("a"))).rejects.toMatchObject({
      message: "This workflow already exists, and saving would replace it.",
      currentVersion: version,
    });
  });

  test("does not take an old version for a row that was deleted, or made again", async () => {
    const { world, store } = await setUp();
    world.now = 1_000;
    const { version } = await store.create(OPERATOR, row("a"));
    const put = (expected: number) => store.put(OPERATOR, "a", () => row("a"), expected);
    await store.remove(OPERATOR, "a");
    await expect(put(version)).rejects.toThrow("Someone else has deleted this workflow");
    expect(await outcomesOf([store.remove(OPERATOR, "a")])).toEqual([404]);
    world.now++;
    expect(await outcomesOf([put(NO_VERSION), put(NO_VERSION), put(version)])).toEqual([
      "done",
      409,
      409,
    ]);
  });

  test("holds its limit against rows that are added at once", async () => {
    const { store, rename } = await setUp();
    const rows = [row("a"), row("b"), row("c"), row("d", "bo")];
    const added = rows.map((one) => store.create(OPERATOR, one));
    expect(await outcomesOf(added)).toEqual(["done", "done", 409, "done"]);
    expect(await rename("a", "z")).toMatchObject({ name: "z" });
  });
});

test("the defaults and prices that 0.1.0 kept in one row open as they were", async () => {
  const folder = tempFolder();
  const url = `file:${join(folder, "skein.db")}`;
  const released = join(folder, "drizzle");
  cpSync(join(ROOT, "drizzle"), released, { recursive: true });
  const journalPath = join(released, "meta/_journal.json");
  const journal = JSON.parse(readFileSync(journalPath, "utf8"));
  writeFileSync(journalPath, JSON.stringify({ ...journal, entries: journal.entries.slice(0, 2) }));
  const defaults = { defaultModel: "local/large", childModel: null };
  const overrides = [
    { model: "local/large", price: { input: 1.5, output: 0 } },
    { model: "local/org/small", contextTokens: 8_000 },
  ];
  const old = await openDatabase({ url }, released);
  const args = [JSON.stringify({ ...defaults, overrides })];
  await old.write([{ sql: "insert into settings values ('model-preferences', ?)", args }]);
  old.close();

  const connection = await openDatabase({ url }, join(ROOT, "drizzle"));
  onTestFinished(() => connection.close());
  const { database } = await openStore({
    connection,
    clock: nodeClock,
    newId,
    log: () => {},
    onDeposed: () => {},
  });
  const audit = new Audit(database, nodeClock);
  const preferences = new ModelPreferences({ database, audit, clock: nodeClock });
  await preferences.load();
  expect(preferences.defaults).toEqual({ ...defaults, version: 1 });
  expect([...preferences.overrides]).toEqual(
    overrides.map((one) => [one.model, { ...one, version: 1 }]),
  );
});
