import { createDatabase, type Database } from "@/lib/db/connection";
import type { Clock } from "@/lib/util/clock";
import { Writer, type WriterDeps } from "./writer";

export interface Store {
  /** Reads anything. Writes only tables that are not cached, and does so through the writer. */
  database: Database;
  writer: Writer;
  clock: Clock;
}

export async function openStore(deps: WriterDeps): Promise<Store> {
  const { connection, clock } = deps;
  const writer = await Writer.claim(deps);
  const database = createDatabase(
    (statement) =>
      statement.sql.startsWith("select") ? connection.read(statement) : writer.execute(statement),
    (statements) => writer.executeAll(statements),
  );
  return { database, writer, clock };
}
