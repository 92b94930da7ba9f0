import { createClient, type ResultSet } from "@libsql/client";
import { migrate } from "drizzle-orm/libsql/migrator";
import { drizzle } from "drizzle-orm/libsql/node";
import type { SqlRows } from "@/lib/db/connection";
import { SEARCH_SCHEMA } from "@/lib/db/search-tables";
import { required } from "@/lib/util/assert";
import { errorCode } from "@/lib/util/problem";
import { connectToFile, type ClosableConnection } from "./database-file";

/** A wait for another program's lock holds the whole thread, so only the start waits long. */
const STARTING_WAIT_MS = 5_000;
const LOCK_WAIT_MS = 20;
/** Every agent would meet these in turn, so after one of them writes are refused untried for a while. */
const LASTING_FAULTS = /^SQLITE_(BUSY|FULL|IOERR)/;
const FAULT_RETRY_MS = 250;
/** These leave a connection sound. One that is replaced keeps its files open until it is collected. */
const CLEAN_REFUSALS = /^SQLITE_(CONSTRAINT|FULL)/;

export interface DatabaseAddress {
  url: string;
  authToken?: string;
}

export const rowsOf = (result: ResultSet): SqlRows => result.rows.map((row) => Array.from(row));

/** Opens a libSQL database with one writing connection, and brings its tables up to date. */
export async function openDatabase(
  address: DatabaseAddress,
  migrationsFolder: string,
): Promise<ClosableConnection> {
  const path = await applyMigrations(address, migrationsFolder);
  const connect = (): ClosableConnection =>
    path ? connectToFile(path, LOCK_WAIT_MS) : connectToServer(address);
  let writer = connect();
  const reader = connect();
  if (path) await reader.read({ sql: "pragma query_only = on", args: [] });
  let fault: { error: unknown; until: number } | undefined;

  return {
    read: (statement) => reader.read(statement),
    async write(statements) {
      if (fault && performance.now() < fault.until) throw fault.error;
      try {
        return await writer.write(statements);
      } catch (error) {
        const code = errorCode(error) ?? "";
        if (LASTING_FAULTS.test(code)) fault = { error, until: performance.now() + FAULT_RETRY_MS };
        if (CLEAN_REFUSALS.test(code)) throw error;
        // After SQLITE_BUSY, a connection can acknowledge later writes and then lose them.
        const failed = writer;
        writer = connect();
        failed.close();
        throw error;
      }
    },
    close() {
      reader.close();
      writer.close();
    },
  };
}

/** Resolves to the database's path, if it is a file. */
async function applyMigrations(
  address: DatabaseAddress,
  migrationsFolder: string,
): Promise<string | undefined> {
  const client = createClient({ ...address, concurrency: 1, timeout: STARTING_WAIT_MS });
  const isFile = address.url.startsWith("file:");
  try {
    if (isFile) await client.execute("pragma journal_mode = wal");
    await migrate(drizzle(client), { migrationsFolder });
    await client.batch(SEARCH_SCHEMA, "write");
    if (!isFile) return undefined;
    const { rows } = await client.execute("pragma database_list");
    return required(rows[0], "the main database is listed first").file as string;
  } finally {
    client.close();
  }
}

function connectToServer(address: DatabaseAddress): ClosableConnection {
  const client = createClient({ ...address, concurrency: 1 });
  return {
    read: async (statement) => rowsOf(await client.execute(statement)),
    write: async (statements) => (await client.batch(statements, "write")).map(rowsOf),
    close: () => client.close(),
  };
}
