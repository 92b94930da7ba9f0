import { createClient } from "@libsql/client";
import { migrate } from "drizzle-orm/libsql/migrator";
import { drizzle } from "drizzle-orm/libsql/node";
import type { DbConnection } from "@/lib/db/connection";
import * as tables from "@/lib/db/schema/trees";
import { dailyUsage } from "@/lib/db/schema/usage";
import { workflowJournal, workflows } from "@/lib/db/schema/workflows";
import { rowsOf } from "@/lib/platform/node/storage/database";
import { sleep } from "@/lib/util/clock";
import type { Process, World } from "./world";

const client = createClient({ url: ":memory:" });
const db = drizzle(client);
await migrate(db, { migrationsFolder: "drizzle" });

// A new one each time: a shared promise would keep every dead process in memory.
const never = () => new Promise<never>(() => {});

export async function emptyDatabase() {
  const names = ["owner", "sessions", "catalog", "activations", "messages", "inbox", "profiles"];
  await client.batch(
    [
      ...names,
      "daily_usage",
      "workflows",
      "journal",
      "saved_workflows",
      "settings",
      "workspaces",
      "snapshot_holds",
    ].map((name) => `delete from ${name}`),
  );
}

export const readSessions = () => db.select().from(tables.sessions);

/** What is stored, read without the engine. */
export async function readAllRows() {
  return {
    sessions: await readSessions(),
    catalog: await db.select().from(tables.catalog),
    activations: await db.select().from(tables.activations),
    messages: await db.select().from(tables.messages).orderBy(tables.messages.seq),
    dailyUsage: await db.select().from(dailyUsage),
    workflows: await db.select().from(workflows),
    journal: await db.select().from(workflowJournal).orderBy(workflowJournal.position),
    inbox: await db.select().from(tables.inbox),
  };
}

export type StoredRows = Awaited<ReturnType<typeof readAllRows>>;

export const isInjected = (error: unknown) =>
  /failed commit|lost acknowledgement/.test(String(error));

/** Real libSQL, behind a link that lags, fails, loses answers and kills its process. */
export function faultyConnection(world: World, process: Process): DbConnection {
  const { random, plan } = world;
  const strikes = (probability: number) => world.hasFaults && random.chance(probability);
  const lag = async () => {
    if (plan.lagMs > 0) await sleep(process.clock, random.int(0, plan.lagMs), world.forever);
  };
  const maybeCrash = (when: string) => {
    if (!process.dead && strikes(plan.crashRate)) world.crash(when);
    return process.dead ? never() : undefined;
  };

  return {
    async read(statement) {
      if (process.dead) return never();
      const rows = rowsOf(await client.execute(statement));
      await lag();
      return rows;
    },
    async write(statements) {
      await lag();
      await maybeCrash("crash before a commit");
      if (strikes(plan.failureRate)) throw new Error(world.count("failed commit"));
      // Only repeated input is left for a constraint to catch. Any other that raises shows a bug.
      const results = await client.batch(statements, "write").catch((error: Error) => {
        if (!error.message.includes("inbox.id")) world.violation(error.message);
        throw error;
      });
      await maybeCrash("crash after a commit");
      await lag();
      if (strikes(plan.failureRate / 2)) throw new Error(world.count("lost acknowledgement"));
      return results.map(rowsOf);
    },
  };
}
