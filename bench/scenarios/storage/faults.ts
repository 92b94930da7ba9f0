import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createClient } from "@libsql/client";
import { skein, startProcess, tempFolder } from "@/e2e/support/process";

/** A place for a server's data that can be made to refuse writes. */
export interface FaultyStorage {
  dataDir: string;
  command: string[];
  /** What a refusal must say. */
  cause: RegExp;
  /** Resolves to the function that ends the fault. */
  begin(): Promise<() => void>;
}

/** A file system of 32 MB in a namespace of its own, which takes no rights to mount. */
export async function smallDisk(): Promise<FaultyStorage> {
  const mountPoint = tempFolder();
  const mount = 'mount -t tmpfs -o size=32m tmpfs "$0" && echo "pid $$." && exec sleep 3600';
  const holder = startProcess(["unshare", "-Urm", "sh", "-c", mount, mountPoint]);
  const [, pid] = await holder.waitFor(/pid (\d+)\./);
  const filler = join("/proc", pid!, "root", mountPoint, "filler");
  return {
    dataDir: join(mountPoint, "data"),
    command: ["nsenter", "-U", "-m", "--preserve-credentials", "-t", pid!, ...skein("serve")],
    cause: /disk is full/,
    begin() {
      try {
        for (;;) appendFileSync(filler, new Uint8Array(1_000_000));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
      }
      return Promise.resolve(() => rmSync(filler));
    },
  };
}

/** This process opens a write transaction on the server's database, and sits on it. */
export function lockableDatabase(): Promise<FaultyStorage> {
  const dataDir = tempFolder();
  return Promise.resolve({
    dataDir,
    command: skein("serve"),
    cause: /locked/,
    async begin() {
      const client = createClient({ url: `file:${join(dataDir, "skein.db")}`, timeout: 5_000 });
      const transaction = await client.transaction("write");
      return () => transaction.close();
    },
  });
}
