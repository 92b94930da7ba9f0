import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { DbConnection, SqlRows, SqlValue, Statement } from "@/lib/db/connection";
import { openDatabase } from "@/lib/platform/node/storage/database";

const MIGRATIONS = join(import.meta.dirname, "../../../drizzle");

/** Stands between an engine and one of its reads or writes. */
type Interceptor = <Result>(run: () => Promise<Result>, sent: Statement[]) => Promise<Result>;

/** A libSQL file that lasts for one test, records what is asked of it, and can be made to fail. */
export async function openTestDatabase(seed?: (url: string) => Promise<void>) {
  const folder = mkdtempSync(join(tmpdir(), "skein-"));
  const url = `file:${join(folder, "skein.db")}`;
  await seed?.(url);
  const file = await openDatabase({ url }, MIGRATIONS);
  onTestFinished(() => {
    file.close();
    rmSync(folder, { recursive: true });
  });

  const database = {
    reads: [] as Statement[],
    batches: [] as Statement[][],
    onRead: ((run) => run()) as Interceptor,
    onWrite: ((run) => run()) as Interceptor,

    // The test's own way in, which is neither recorded nor intercepted.
    select: (sql: string, ...args: SqlValue[]): Promise<SqlRows> => file.read({ sql, args }),
    execute: (sql: string, ...args: SqlValue[]) => file.write([{ sql, args }]),

    /** An engine's connection. Once it is cut, nothing more gets through. */
    connect(): DbConnection & { cut(): void; isCut: () => boolean } {
      let isCut = false;
      const unlessCut = <Result>(run: () => Promise<Result>) =>
        isCut ? Promise.reject(new Error("The process is dead")) : run();
      return {
        cut: () => void (isCut = true),
        isCut: () => isCut,
        read: (statement) =>
          unlessCut(() => {
            database.reads.push(statement);
            return database.onRead(() => file.read(statement), [statement]);
          }),
        write: (statements) =>
          unlessCut(() => {
            database.batches.push(statements);
            return database.onWrite(() => unlessCut(() => file.write(statements)), statements);
          }),
      };
    },
  };
  return database;
}

export const mentions = (statements: Statement[], text: string) =>
  JSON.stringify(statements).includes(text);
