import { createDatabase, type DbConnection, type Database } from "@/lib/db/connection";
import type { Clock } from "@/lib/util/clock";
import { Writer } from "./writer";

export interface Store {
  /** Reads anything. Writes only tables that are not cached, and does so through the writer. */
  database: Database;
  writer: Writer;
  clock: Clock;
}

export async function openStore(
  connection: DbConnection,
  clock: Clock,
  newId: () => string,
  onDeposed: () => void,
): Promise<Store> {
  const writer = await Writer.claim(connection, clock, newId, onDeposed);
  const database = createDatabase(
    (statement) =>
      statement.sql.startsWith("select") ? connection.read(statement) : writer.execute(statement),
    (statements) => writer.executeAll(statements),
  );
  return { database, writer, clock };
}
