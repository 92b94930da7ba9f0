import type { Clock } from "@/lib/domain/clock";
import { databaseOver, type Connection, type Database } from "./connection";
import { Writer } from "./writer";

export interface Store {
  /** Reads anything. Writes only tables that are not cached, and does so through the writer. */
  database: Database;
  writer: Writer;
  clock: Clock;
}

export async function openStore(
  connection: Connection,
  clock: Clock,
  newId: () => string,
  onDeposed: () => void,
): Promise<Store> {
  const writer = await Writer.claim(connection, clock, newId, onDeposed);
  const database = databaseOver(
    (statement) =>
      statement.sql.startsWith("select") ? connection.read(statement) : writer.execute(statement),
    (statements) => writer.executeAll(statements),
  );
  return { database, writer, clock };
}
