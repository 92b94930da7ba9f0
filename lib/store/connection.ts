import { drizzle, type SqliteRemoteDatabase } from "drizzle-orm/sqlite-proxy";

export type SqlValue = string | number | null;

export interface Statement {
  sql: string;
  args: SqlValue[];
}

export type Rows = unknown[][];

/** What a local file, a remote libSQL and a Durable Object all offer. */
export interface Connection {
  read(statement: Statement): Promise<Rows>;
  /** Atomic: every statement takes effect, or none. */
  write(statements: Statement[]): Promise<Rows[]>;
}

export type Database = SqliteRemoteDatabase;

/** Drizzle over a function that runs one statement. */
export function databaseOver(run: (statement: Statement) => Promise<Rows>): Database {
  return drizzle(async (sql, args: SqlValue[], method) => {
    const rows = await run({ sql, args });
    return { rows: method === "get" ? rows[0]! : rows };
  });
}
