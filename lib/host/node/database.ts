import { createClient, LibsqlError, type Client, type ResultSet } from "@libsql/client";
import { migrate } from "drizzle-orm/libsql/migrator";
import { drizzle } from "drizzle-orm/libsql/node";
import type { Connection, Rows } from "@/lib/store/connection";
import { SEARCH_SCHEMA } from "@/lib/store/search/tables";

/** A wait for another program's lock holds the whole thread, so only the start waits long. */
const STARTING_WAIT_MS = 5_000;
const LOCK_WAIT_MS = 20;
/** After such a wait has failed, writes are refused for this long without another. */
const LOCK_RETRY_MS = 250;

export interface DatabaseAddress {
  url: string;
  authToken?: string;
}

export interface OpenDatabase extends Connection {
  close(): void;
}

export const rowsOf = (result: ResultSet): Rows => result.rows.map((row) => Array.from(row));

/** Opens a libSQL database with one writing connection, and brings its tables up to date. */
export async function openDatabase(
  address: DatabaseAddress,
  migrationsFolder: string,
): Promise<OpenDatabase> {
  const connect = (timeout = LOCK_WAIT_MS): Client =>
    createClient({ ...address, concurrency: 1, timeout });
  const isFile = address.url.startsWith("file:");
  let writer = connect(STARTING_WAIT_MS);
  if (isFile) await writer.execute("pragma journal_mode = wal");
  await migrate(drizzle(writer), { migrationsFolder });
  await writer.batch(SEARCH_SCHEMA, "write");
  const reader = connect();
  if (isFile) await reader.execute("pragma query_only = on");
  if (isFile) await writer.execute(`pragma busy_timeout = ${LOCK_WAIT_MS}`);
  let lock: { error: LibsqlError; until: number } | undefined;

  return {
    read: async (statement) => rowsOf(await reader.execute(statement)),
    async write(statements) {
      if (lock && performance.now() < lock.until) throw lock.error;
      try {
        return (await writer.batch(statements, "write")).map(rowsOf);
      } catch (error) {
        if (error instanceof LibsqlError && error.code === "SQLITE_BUSY") {
          lock = { error, until: performance.now() + LOCK_RETRY_MS };
        }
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
