import { existsSync, realpathSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { createClient, type Row } from "@libsql/client";

const BUSY_TIMEOUT_MS = 5_000;

export type SqlQuery = (sql: string, ...args: string[]) => Promise<Row[]>;

/** A database file, with the name that queries call it by and SQLite's mode of opening it. */
interface AttachedFile {
  name: string;
  file: string;
  mode: "mode=rw" | "mode=ro" | "immutable=1";
}

type Writers = "none" | "possible";

/**
 * Gives `work` a database file under the name `stored`, and changes no byte of it. An ordinary
 * connection would move the log into the file as it closed, and only `attach` takes `mode=ro`.
 */
export async function withReadOnlyDatabase<Result>(
  file: string,
  writers: Writers,
  work: (query: SqlQuery) => Promise<Result>,
): Promise<Result> {
  return withDatabase(readOnly(file, writers), work);
}

export function readOnly(file: string, writers: Writers): AttachedFile {
  // With no log and no writer, SQLite need not make its side files either.
  const isStill = writers === "none" && !existsSync(`${realpathSync(file)}-wal`);
  return { name: "stored", file, mode: isStill ? "immutable=1" : "mode=ro" };
}

/** The file is closed when this resolves, which closing a connection does not promise. */
export async function withDatabase<Result>(
  database: AttachedFile,
  work: (query: SqlQuery) => Promise<Result>,
): Promise<Result> {
  const client = createClient({ url: ":memory:", concurrency: 1, timeout: BUSY_TIMEOUT_MS });
  const query: SqlQuery = async (sql, ...args) => (await client.execute({ sql, args })).rows;
  return withAttached(query, database, () => work(query)).finally(() => client.close());
}

export async function withAttached<Result>(
  query: SqlQuery,
  { name, file, mode }: AttachedFile,
  work: () => Promise<Result>,
): Promise<Result> {
  await query(`attach ? as ${name}`, `${pathToFileURL(file).href}?${mode}`);
  return work().finally(() => query(`detach ${name}`));
}
