import { StorageError } from "@/lib/db/connection";
import { sleep, type Clock } from "@/lib/util/clock";
import type { Log } from "@/lib/util/log";

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 5_000;

/** Retries until storage recovers. It is for background work, which has no caller to report to. */
export async function retryOnStorageError<Result>(
  { clock, log }: { clock: Clock; log: Log },
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  for (let waitMs = FIRST_RETRY_MS; ; waitMs *= 2) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof StorageError) || signal.aborted) throw error;
      if (waitMs === FIRST_RETRY_MS) log("storage.failed", { error: error.message });
      await sleep(clock, Math.min(waitMs, LONGEST_RETRY_MS), signal);
    }
  }
}
