// The fixture holds rows that release 0.1.0 wrote, and what it served and sent for them. Its texts
// have quotes, line breaks, NUL and imitations of a notice's lines. Each child's error says SECRET.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { createClient } from "@libsql/client";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { expect, test } from "vitest";
import { ROOT } from "@/e2e/support/process";
import type { Message } from "@/lib/domain/message";
import type { LinkHolder } from "@/lib/domain/shares";
import { startSkein } from "./harness";
import { linkTo } from "./harness/team";

interface OldSession {
  id: string;
  all: Message[];
  agent: Message[];
  children: object[];
  /** The texts that a link with full detail showed. */
  linked: string[];
}

const old: {
  tables: Record<string, Record<string, string | number | null>[]>;
  served: Record<"chat" | "branch" | "unread" | "checked", OldSession>;
  frozen: LinkHolder;
  request: unknown[];
} = JSON.parse(String(gunzipSync(readFileSync(join(ROOT, "test/engine/releases/0.1.0.json.gz")))));

async function writeOldDatabase(url: string) {
  const released = readMigrationFiles({ migrationsFolder: join(ROOT, "drizzle") }).slice(0, 2);
  const applied = released.map(({ hash, folderMillis }) => ({ hash, created_at: folderMillis }));
  const inserts = Object.entries({ ...old.tables, __drizzle_migrations: applied }).flatMap(
    ([table, rows]) =>
      rows.map((row) => {
        const names = Object.keys(row);
        const values = names.map((name) => `:${name}`);
        return {
          sql: `insert into ${table} (${names.join()}) values (${values.join()})`,
          args: row,
        };
      }),
  );
  const client = createClient({ url });
  await client.batch([
    ...released.flatMap(({ sql }) => sql),
    "create table __drizzle_migrations (id serial primary key, hash text, created_at numeric)",
    ...inserts,
  ]);
  client.close();
}

async function startUpgraded() {
  const skein = await startSkein({ chat: "Noted." }, { seed: writeOldDatabase });
  const linkedTexts = async (link: LinkHolder) => {
    const page = await skein.sessions().messages(link, link.sessionId, { view: "all", limit: 200 });
    return page.messages.map(({ text }) => text);
  };
  return { ...skein, linkedTexts };
}

const withoutNotes = (messages: Message[]) => messages.map(({ notes: _notes, ...rest }) => rest);

test("the team is served what 0.1.0 served, external children's reports included", async () => {
  const skein = await startUpgraded();
  for (const { id, all, agent, children } of Object.values(old.served)) {
    const session = skein.session(id);
    expect(withoutNotes(await session.messages("all"))).toEqual(withoutNotes(all));
    expect(withoutNotes(await session.messages("agent"))).toEqual(withoutNotes(agent));
    expect(await session.children()).toMatchObject(children);
  }
});

test("a model is sent what 0.1.0 sent, and a person who wrote with a tag keeps getting one", async () => {
  const skein = await startUpgraded();
  const chat = skein.session(old.served.chat.id);
  await chat.send("More.");
  await chat.rests();
  const { messages, lastUser } = skein.model.requests("chat").at(-1)!;
  // The first is the system prompt, which is not stored.
  expect(messages.slice(1, old.request.length)).toEqual(old.request.slice(1));
  expect(lastUser).toMatch(/^<skein_author [^]*More\.$/);
  expect((await chat.state()).treeUsage.cacheSavings).toBe(0);
});

test("a chat keeps the model that last answered it, though the default is now another", async () => {
  const environment = { SKEIN_MODEL: "openai/newer" };
  const skein = await startSkein({ chat: "Noted." }, { seed: writeOldDatabase, environment });
  const chat = skein.session(old.served.chat.id);
  await chat.send("More.");
  await chat.rests();
  expect(skein.model.requests("chat").map(({ model }) => model)).toEqual(["mock"]);
});

test("a link shows no error, and all else that it showed", async () => {
  const skein = await startUpgraded();
  for (const { id, all, linked } of [old.served.chat, old.served.branch, old.served.unread]) {
    const texts = await skein.linkedTexts(await linkTo(skein, { detail: "full", live: true }, id));
    expect(JSON.stringify(all)).toContain("SECRET");
    expect(texts.join()).not.toContain("SECRET");
    expect(texts).toHaveLength(all.length);
    for (const [at, { text }] of all.entries()) {
      if (!text.includes("SECRET")) expect(texts[at]).toBe(text);
      else if (!linked[at]!.includes("SECRET")) expect(texts[at]).toBe(linked[at]);
    }
  }
});

test("a frozen link keeps its unread notices and their reports, without the error", async () => {
  const skein = await startUpgraded();
  const { frozen } = old;
  const texts = (await skein.linkedTexts(frozen)).join("\n");
  expect(texts).toMatch(/Outcome: error\nFinal text: "So far/);
  expect(texts).not.toContain("SECRET");
  expect((await skein.sessions().children(frozen, frozen.sessionId)).children).toMatchObject([
    { result: null, tail: expect.stringContaining("So far") },
    { result: { summary: expect.stringContaining("NUL \0") } },
  ]);
});

test("a recipe's check that failed is marked, and one that passed is not", async () => {
  const skein = await startUpgraded();
  const messages = await skein.session(old.served.checked.id).messages("all");
  const answers = messages.filter(({ role, notes }) => role === "tool" && notes.check === 0);
  expect(answers.map(({ notes }) => notes.commandFailed)).toEqual([true, undefined]);
});
