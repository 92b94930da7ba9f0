import { pathToFileURL } from "node:url";
import { createClient, LibsqlError } from "@libsql/client";
import { Problem } from "@/lib/util/problem";

/** Another process holds the lock. */
export class DataInUse extends Problem {
  constructor(readonly path: string) {
    super(409, `${path} is in use by another Skein process. Only one can own it at a time.`);
  }
}

/** Collecting a connection would release its lock. */
const held = new Set<unknown>();

/**
 * Locks `file`, which stands for `path`, until the answer is called or this process ends. Node has
 * no file locks, but an open SQLite write transaction is one, and the system drops it however the
 * process dies.
 */
export async function lock(file: string, path: string): Promise<() => void> {
  const client = createClient({ url: pathToFileURL(file).href, concurrency: 1, timeout: 0 });
  try {
    await client.execute("pragma journal_mode = memory");
    const transaction = await client.transaction("write");
    held.add(transaction);
    return () => {
      held.delete(transaction);
      transaction.close();
      client.close();
    };
  } catch (error) {
    client.close();
    throw error instanceof LibsqlError && error.code === "SQLITE_BUSY"
      ? new DataInUse(path)
      : error;
  }
}
