import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { addPerson } from "@/e2e/support/people";
import { ROOT } from "@/e2e/support/process";
import { startServer } from "@/e2e/support/server";
import type { Actor } from "@/lib/domain/principal";
import { nextIndexBatch } from "@/lib/store/search/indexer";
import type { Store } from "@/lib/store/store";
import type { Transaction } from "@/lib/store/transaction";
import { pluralize } from "@/lib/util/text";
import { withStore } from "../../support/stopped-store";
import { History } from "./history";
import { below } from "./prose";

const CHATS = 10_000;
const MESSAGES_PER_CHAT = 100;
/** Chats are written side by side, so that their messages lie mixed as they do in use. */
const CHATS_AT_ONCE = 50;
const LONG_CHAT_MESSAGES = 10_000;
export const WIDE_CHAT_CHILDREN = 500;

/** What decides the stored bytes. A change to any of it makes a new seed. */
const INPUTS = [
  "drizzle/0000_initial.sql",
  "lib/db/search-tables.ts",
  "lib/util/search-terms.ts",
  "lib/store/search/tags.ts",
  ...["history", "prose", "seed"].map((name) => `bench/scenarios/archive/${name}.ts`),
];

/** Of every 200 chats, `most` owns 179, `few` one and `other` 20. One in 1,000 is the team's. */
export type Member = "most" | "few" | "other";

export interface Seed {
  dataDir: string;
  logins: Record<Member, { email: string; password: string }>;
  chats: number;
  messages: number;
  /** Both are `most`'s. */
  longChatId: string;
  wideChatId: string;
}

/** A data folder with the archive in it, made once and kept in the user's cache. */
export async function seeded(scale: number): Promise<Seed> {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "skein-bench");
  const dataDir = join(cache, `archive-${scale}`);
  const hash = createHash("sha256");
  for (const input of INPUTS) hash.update(fs.readFileSync(join(ROOT, input)));
  // Written last, so a seeding that was cut short has none.
  const note = join(dataDir, `seed-${hash.digest("hex").slice(0, 12)}.json`);
  if (!fs.existsSync(note)) {
    console.error(`Seeding ${dataDir}…`);
    fs.rmSync(dataDir, { recursive: true, force: true });
    fs.writeFileSync(note, JSON.stringify(await seed(dataDir, Math.round(CHATS * scale))));
  }
  return JSON.parse(fs.readFileSync(note, "utf8")) as Seed;
}

async function seed(dataDir: string, chats: number): Promise<Seed> {
  const server = await startServer({ dataDir });
  const people = {
    most: await addPerson(server),
    few: await addPerson(server),
    other: await addPerson(server),
  };
  await server.kill();

  const written = await withStore(dataDir, (store) =>
    writeChats(store, chats, (member) => {
      const { id, name } = people[member];
      return { kind: "person", id, name };
    }),
  );
  return { dataDir, logins: people, chats, ...written };
}

async function writeChats(
  { database, writer }: Store,
  chats: number,
  actor: (member: Member) => Actor,
): Promise<Pick<Seed, "messages" | "longChatId" | "wideChatId">> {
  const begin = (tx: Transaction, number: number): History => {
    const owner = number % 200 === 2 ? "few" : number % 10 === 5 ? "other" : "most";
    return new History(tx, actor(owner), number % 1_000 === 3 ? "team" : "private");
  };
  const [long, wide] = await writer.commit((tx) => [begin(tx, 0), begin(tx, 1)] as const);
  let messages = 0;
  await writer.commit((tx) => {
    for (let count = 0; count < WIDE_CHAT_CHILDREN; count++) messages += wide.delegation(tx);
    // A small archive might else have none.
    messages += long.exchange(tx, true);
  });

  for (let made = 2; made < chats;) {
    await writer.commit((tx) => {
      const length = Math.min(CHATS_AT_ONCE, chats - made);
      const open = Array.from({ length }, () => begin(tx, made++));
      const longShare = Math.min(LONG_CHAT_MESSAGES, chats * 10) * (made / chats);
      while (long.chat.session.lastSeq < longShare) messages += long.exchange(tx);
      do {
        // The first of them grow long, and the last stay short.
        const history = open[Math.min(below(length), below(length))]!;
        messages += below(100) === 0 ? history.delegation(tx) : history.exchange(tx);
      } while (messages < made * MESSAGES_PER_CHAT);
    });
    await writer.readThenWrite(() =>
      nextIndexBatch(database, { entries: 100_000, bytes: Infinity }),
    );
    if (made % 1_000 === 2) console.error(`  ${pluralize(messages, "message")}`);
  }
  return { messages, longChatId: long.chat.id, wideChatId: wide.chat.id };
}
