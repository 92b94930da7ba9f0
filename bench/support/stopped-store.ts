import { join } from "node:path";
import { ROOT } from "@/e2e/support/process";
import { nodeClock } from "@/lib/platform/node/clock";
import { openDatabase } from "@/lib/platform/node/storage/database";
import { openStore, type Store } from "@/lib/store/store";
import { newId } from "@/lib/util/ids";

/** Opens the database of a server that is not running, for `work` to write to. */
export async function withStore<Result>(
  dataDir: string,
  work: (store: Store) => Promise<Result>,
): Promise<Result> {
  const url = `file:${join(dataDir, "skein.db")}`;
  const connection = await openDatabase({ url }, join(ROOT, "drizzle"));
  const result = await work(
    await openStore({ connection, clock: nodeClock, newId, log: () => {}, onDeposed: () => {} }),
  );
  await connection.read({ sql: "pragma wal_checkpoint(truncate)", args: [] });
  connection.close();
  return result;
}
