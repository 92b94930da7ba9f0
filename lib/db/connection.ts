import { DrizzleQueryError } from "drizzle-orm";
import { drizzle, type SqliteRemoteDatabase } from "drizzle-orm/sqlite-proxy";
import { assert } from "@/lib/util/assert";
import { errorCode, errorMessage, isProblem, Problem } from "@/lib/util/problem";

export type SqlValue = string | number | null;

export interface Statement {
  sql: string;
  args: SqlValue[];
}

export type SqlRows = unknown[][];

/** What a local file, a remote libSQL and a Durable Object all offer. */
export interface DbConnection {
  read(statement: Statement): Promise<SqlRows>;
  /** Atomic: every statement takes effect, or none. */
  write(statements: Statement[]): Promise<SqlRows[]>;
}

/** The database failed in a way that may pass, and nothing of the batch was stored. */
export class StorageError extends Problem {
  constructor(cause: unknown) {
    super(503, `The database is not available: ${errorMessage(cause)}`, { cause });
  }
}

/** libSQL gives SQLite's result code as the error's `code`, and workerd within its message. */
const PERMANENT_CODE = /\bSQLITE_(CONSTRAINT|CORRUPT|ERROR|MISMATCH|NOTADB|RANGE|TOOBIG)/;

/** A `StorageError`, unless the same statements would always fail, so that retrying is no use. */
export function storageProblem(cause: unknown): Problem {
  const message = errorMessage(cause);
  if (!PERMANENT_CODE.test(`${errorCode(cause)} ${message}`)) return new StorageError(cause);
  return new Problem(500, `The database refused the request: ${message}`, { cause });
}

/** Drizzle wraps a failure in an error that quotes the query and its values; this unwraps it. */
export async function runQuery<Result>(query: PromiseLike<Result>): Promise<Result> {
  try {
    return await query;
  } catch (error) {
    const cause = error instanceof DrizzleQueryError ? error.cause : error;
    throw isProblem(cause) ? cause : storageProblem(cause);
  }
}

export type Database = SqliteRemoteDatabase;

/** A query that has not run yet, for `database.batch`. */
export type BatchQuery = Parameters<Database["batch"]>[0][number];

/** Drizzle over a function that runs one statement, and one that writes a batch of them. */
export function createDatabase(
  run: (statement: Statement) => Promise<SqlRows>,
  write: DbConnection["write"],
): Database {
  return drizzle(
    async (sql, args: SqlValue[], method) => {
      const rows = await run({ sql, args });
      // Drizzle's type for a `get` cannot say that there is no row.
      assert(method !== "get", "a query for one row takes the first of a list");
      return { rows };
    },
    async (batch: { sql: string; params: SqlValue[] }[]) => {
      const results = await write(batch.map(({ sql, params }) => ({ sql, args: params })));
      return results.map((rows) => ({ rows }));
    },
  );
}
