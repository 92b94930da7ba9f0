import { existsSync, realpathSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { createClient, type Row } from "@libsql/client";

const BUSY_TIMEOUT_MS = 5_000;

export type SqlQuery = (sql: string, ...args: string[]) => Promise<Row[]>;

/**
 * Gives `work` a database file under the name `stored`, and changes no byte of it. An ordinary
 * connection would move the log into the file as it closed, and only `attach` takes `mode=ro`.
 */
export async function withReadOnlyDatabase<Result>(
  file: string,
  writers: "none" | "possible",
  work: (query: SqlQuery) => Promise<Result>,
): Promise<Result> {
  // With no log and no writer, SQLite need not make its side files either.
  const mode =
    writers === "none" && !existsSync(`${realpathSync(file)}-wal`) ? "immutable=1" : "mode=ro";
  const client = createClient({ url: ":memory:", concurrency: 1, timeout: BUSY_TIMEOUT_MS });
  const query: SqlQuery = async (sql, ...args) => (await client.execute({ sql, args })).rows;
  try {
    await query("attach ? as stored", `${pathToFileURL(file).href}?${mode}`);
    return await work(query).finally(() => query("detach stored"));
  } finally {
    client.close();
  }
}
