import { statSync } from "node:fs";
import { createClient } from "@libsql/client";

/** The size of an SQLite file that nobody has open, with its log folded in. */
export async function databaseBytes(file: string): Promise<number> {
  const client = createClient({ url: `file:${file}` });
  await client.execute("pragma wal_checkpoint(truncate)");
  client.close();
  return statSync(file).size;
}
