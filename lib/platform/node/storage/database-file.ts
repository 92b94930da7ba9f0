import Database from "libsql";
import type { DbConnection, SqlRows, Statement } from "@/lib/db/connection";

/** More than the engine has kinds of statement. Some queries of a search differ every time. */
const MAX_PREPARED = 300;

export interface ClosableConnection extends DbConnection {
  close(): void;
}

type Prepared = (args: Statement["args"]) => SqlRows;

/**
 * One connection to a file, which prepares each statement once. `@libsql/client` does so for every
 * run, and that costs more than the run itself does.
 */
export function connectToFile(path: string, timeout: number): ClosableConnection {
  const file = new Database(path, { timeout });
  const prepared = new Map<string, Prepared>();

  function prepare(sql: string): Prepared {
    const statement = file.prepare(sql);
    if (statement.columns().length > 0) {
      statement.raw(true);
      return (args) => statement.all(args) as SqlRows;
    }
    return (args) => {
      statement.run(args);
      return [];
    };
  }

  function run({ sql, args }: Statement): SqlRows {
    const statement = prepared.get(sql) ?? prepare(sql);
    // It is kept only if it succeeds, since one that has failed is not reset.
    prepared.delete(sql);
    const rows = statement(args);
    const [oldest] = prepared.keys();
    if (oldest !== undefined && prepared.size >= MAX_PREPARED) prepared.delete(oldest);
    prepared.set(sql, statement);
    return rows;
  }

  return {
    read: async (statement) => run(statement),
    async write(statements) {
      file.exec("begin immediate");
      try {
        const answers = statements.map(run);
        file.exec("commit");
        return answers;
      } finally {
        if (file.inTransaction) file.exec("rollback");
      }
    },
    close() {
      prepared.clear();
      file.close();
    },
  };
}
