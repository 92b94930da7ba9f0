import { FairSemaphore } from "@/lib/util/fair-semaphore";
import { Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import type { ServerCalls } from "../workers/messages";
import { WorkerPool } from "../workers/pool";

const HEAP_MEGABYTES = 512;
const WATCH_MS = 50;
const AT_ONCE = 2;
const OUT_OF_MEMORY = "Reading it needs too much memory.";

export interface ReadJobLimits {
  ms: number;
  /** By how much the whole server may grow meanwhile. A heap's cap does not count buffers. */
  growthBytes: number;
}

export const JOB_LIMITS: ReadJobLimits = { ms: 60_000, growthBytes: 1_500_000_000 };

/**
 * Growth is known only for the whole server, so one file can get the others' workers ended too. Each
 * gets a second try, and those take turns.
 */
const secondTries = new FairSemaphore<AbortSignal>(1, 1);

class GrowthProblem extends Problem {
  constructor() {
    super(413, OUT_OF_MEMORY);
  }
}

/** Reads files in workers, and ends a worker that hangs or uses too much memory. */
export class ReadJobRunner<Job> {
  private readonly pool: WorkerPool<Job, unknown>;
  private readonly semaphore = new FairSemaphore<AbortSignal>(AT_ONCE * 2, AT_ONCE);

  constructor(root: string, worker: "attachments" | "documents") {
    this.pool = new WorkerPool(root, worker, HEAP_MEGABYTES);
  }

  /** `upload` is the signal of the upload that the job is for. Uploads take turns. */
  run<Result>(
    job: Job,
    upload: AbortSignal,
    limits: ReadJobLimits,
    callsUntil: (signal: AbortSignal) => ServerCalls = () => ({}),
  ): Promise<Result> {
    const attempt = (): Promise<Result> =>
      this.semaphore.run(upload, upload, () => {
        const watch = enforceLimits(limits);
        const signal = AbortSignal.any([upload, watch.signal]);
        return this.pool
          .run(job, callsUntil(signal), signal)
          .catch((error: NodeJS.ErrnoException) => {
            signal.throwIfAborted();
            throw error.code === "ERR_WORKER_OUT_OF_MEMORY"
              ? new Problem(413, OUT_OF_MEMORY)
              : error;
          })
          .finally(watch.stop) as Promise<Result>;
      });
    return attempt().catch((error: unknown) => {
      if (!(error instanceof GrowthProblem)) throw error;
      return secondTries.run(upload, upload, attempt);
    });
  }
}

function enforceLimits({ ms, growthBytes }: ReadJobLimits): {
  signal: AbortSignal;
  stop: () => void;
} {
  const ending = new AbortController();
  const deadline = performance.now() + ms;
  const ceiling = process.memoryUsage.rss() + growthBytes;
  const timer = setInterval(() => {
    if (process.memoryUsage.rss() > ceiling) ending.abort(new GrowthProblem());
    if (performance.now() < deadline) return;
    ending.abort(new Problem(422, `Reading it took more than ${pluralize(ms / 1000, "second")}.`));
  }, WATCH_MS);
  return { signal: ending.signal, stop: () => clearInterval(timer) };
}
