import { pathToFileURL } from "node:url";
import { createClient, type Row } from "@libsql/client";

const BUSY_TIMEOUT_MS = 5_000;

export type Query = (sql: string, ...args: string[]) => Promise<Row[]>;

/**
 * Gives `work` a database file under the name `stored`, and changes no byte of it. An ordinary
 * connection would move the log into the file as it closed, and only `attach` takes `mode=ro`.
 */
export async function readOnly<Result>(
  file: string,
  work: (query: Query) => Promise<Result>,
): Promise<Result> {
  const client = createClient({ url: ":memory:", concurrency: 1, timeout: BUSY_TIMEOUT_MS });
  const query: Query = async (sql, ...args) => (await client.execute({ sql, args })).rows;
  try {
    await query("attach ? as stored", `${pathToFileURL(file).href}?mode=ro`);
    return await work(query).finally(() => query("detach stored"));
  } finally {
    client.close();
  }
}
