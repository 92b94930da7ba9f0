import { DrizzleQueryError } from "drizzle-orm";
import { drizzle, type SqliteRemoteDatabase } from "drizzle-orm/sqlite-proxy";
import { messageOf, Problem } from "@/lib/domain/problem";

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

/** The database refused a statement, and nothing of its batch was stored. */
export class StorageError extends Problem {
  constructor(cause: unknown) {
    super(503, `The database is not available: ${messageOf(cause)}`, { cause });
  }
}

/** Drizzle wraps a failure in an error that quotes the query and its values; this unwraps it. */
export async function answerTo<Result>(query: PromiseLike<Result>): Promise<Result> {
  try {
    return await query;
  } catch (error) {
    const cause = error instanceof DrizzleQueryError ? error.cause : error;
    throw cause instanceof StorageError ? cause : new StorageError(cause);
  }
}

export type Database = SqliteRemoteDatabase;

/** A query that has not run yet, for `database.batch`. */
export type Write = Parameters<Database["batch"]>[0][number];

/** Drizzle over a function that runs one statement, and one that writes a batch of them. */
export function databaseOver(
  run: (statement: Statement) => Promise<Rows>,
  write: Connection["write"],
): Database {
  return drizzle(
    async (sql, args: SqlValue[], method) => {
      const rows = await run({ sql, args });
      return { rows: method === "get" ? rows[0]! : rows };
    },
    async (batch: { sql: string; params: SqlValue[] }[]) => {
      const results = await write(batch.map(({ sql, params }) => ({ sql, args: params })));
      return results.map((rows) => ({ rows }));
    },
  );
}
