import { createClient, type Client, type ResultSet } from "@libsql/client";
import { migrate } from "drizzle-orm/libsql/migrator";
import { drizzle } from "drizzle-orm/libsql/node";
import type { Connection, Rows } from "@/lib/store/connection";
import { SEARCH_SCHEMA } from "@/lib/store/search/tables";

const BUSY_TIMEOUT_MS = 5_000;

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
  const connect = (): Client =>
    createClient({ ...address, concurrency: 1, timeout: BUSY_TIMEOUT_MS });
  const isFile = address.url.startsWith("file:");
  let writer = connect();
  if (isFile) await writer.execute("pragma journal_mode = wal");
  await migrate(drizzle(writer), { migrationsFolder });
  await writer.batch(SEARCH_SCHEMA, "write");
  const reader = connect();
  if (isFile) await reader.execute("pragma query_only = on");

  return {
    read: async (statement) => rowsOf(await reader.execute(statement)),
    async write(statements) {
      try {
        return (await writer.batch(statements, "write")).map(rowsOf);
      } catch (error) {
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
