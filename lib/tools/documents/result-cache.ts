import { unlessAborted, type Clock } from "@/lib/util/clock";
import { getOrCreate } from "@/lib/util/maps";
import { isProblem } from "@/lib/util/problem";

/** A refusal may be due to a busy server, so it is kept only for those who ask soon after. */
const REFUSAL_KEPT_MS = 60_000;
/** What an entry takes besides its result. */
const ENTRY_BYTES = 1_000;

/** The memory that the caches of one server share. It forgets what was used longest ago. */
export class CacheBudget {
  private readonly sizes = new Map<() => void, number>();
  private used = 0;

  constructor(private readonly maxBytes: number) {}

  /** The newest entry stays even if it is over the budget, since its asker is likely to read on. */
  add(forget: () => void, bytes: number): void {
    this.used += bytes;
    for (const [oldest, size] of this.sizes) {
      if (this.used <= this.maxBytes) break;
      this.sizes.delete(oldest);
      this.used -= size;
      oldest();
    }
    this.sizes.set(forget, bytes);
  }

  noteUse(forget: () => void): void {
    const bytes = this.sizes.get(forget);
    if (bytes !== undefined && this.sizes.delete(forget)) this.sizes.set(forget, bytes);
  }
}

interface Entry<Result> {
  result: Promise<Result>;
  askers: number;
  /** Set while the work runs. */
  running?: AbortController;
  expiresAt: number;
  forget(this: void): void;
}

/** Results of slow work, in memory. All who ask for one key at once share one run of it. */
export class ResultCache<Result> {
  private readonly entries = new Map<string, Entry<Result>>();

  constructor(
    private readonly budget: CacheBudget,
    private readonly clock: Clock,
    private readonly bytesOf: (result: Result) => number,
  ) {}

  /** The work is aborted only once every asker's signal is. */
  async get(
    key: string,
    signal: AbortSignal,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const known = this.entries.get(key);
    if (known && known.expiresAt <= this.clock.steadyNow()) known.forget();
    const entry = getOrCreate(this.entries, key, () => this.start(key, work));
    this.budget.noteUse(entry.forget);
    entry.askers++;
    try {
      return await unlessAborted(entry.result, signal);
    } finally {
      if (--entry.askers === 0 && entry.running) {
        entry.forget();
        entry.running.abort();
      }
    }
  }

  private start(key: string, work: (signal: AbortSignal) => Promise<Result>): Entry<Result> {
    const running = new AbortController();
    const keep = (bytes: number): void => {
      entry.running = undefined;
      if (!running.signal.aborted) this.budget.add(entry.forget, ENTRY_BYTES + bytes);
    };
    const entry: Entry<Result> = {
      askers: 0,
      running,
      expiresAt: Infinity,
      forget: () => {
        if (this.entries.get(key) === entry) this.entries.delete(key);
      },
      result: work(running.signal).then(
        (result) => {
          keep(this.bytesOf(result));
          return result;
        },
        (error: unknown) => {
          keep(0);
          entry.expiresAt = this.clock.steadyNow() + (isProblem(error) ? REFUSAL_KEPT_MS : 0);
          throw error;
        },
      ),
    };
    return entry;
  }
}
