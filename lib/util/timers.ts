import { MAX_TIMEOUT_MS, type Clock } from "./clock";

/** Two times of day, as a row stores them. */
export interface StoredWait {
  setAt: number;
  dueAt: number;
}

interface Timer {
  dueAt: number;
  /** On the steady clock. */
  deadline: number;
  cancel(): void;
}

/**
 * The waits that outlive a process. Each is stored in its owner's rows, and its owner sets it here
 * after every commit that changes it and at every start. At the edge, the alarm follows `leftMs`.
 */
export class Timers {
  private readonly pending = new Map<string, Timer>();
  private readonly running = new Set<Promise<void>>();
  private isClosed = false;

  constructor(private readonly clock: Clock) {}

  /** Until the next is due: zero while one is being handled, and undefined if there is none. */
  get leftMs(): number | undefined {
    if (this.running.size > 0) return 0;
    if (this.pending.size === 0) return undefined;
    const deadlines = [...this.pending.values()].map(({ deadline }) => deadline);
    return Math.max(0, Math.min(...deadlines) - this.clock.steadyNow());
  }

  /** Replaces the key's timer, unless that is for the same time. `onDue` handles its own errors. */
  set(key: string, { setAt, dueAt }: StoredWait, onDue: () => Promise<void>): void {
    if (this.isClosed || this.pending.get(key)?.dueAt === dueAt) return;
    this.clear(key);
    // However far the clock has been set back, no wait is longer than it was set for.
    const waitMs = Math.max(0, dueAt - Math.max(setAt, this.clock.now()));
    const deadline = this.clock.steadyNow() + waitMs;
    const wait = (leftMs: number): void => {
      const cancel = this.clock.after(Math.min(leftMs, MAX_TIMEOUT_MS), () => {
        if (leftMs > MAX_TIMEOUT_MS) return wait(leftMs - MAX_TIMEOUT_MS);
        this.pending.delete(key);
        const done: Promise<void> = onDue().finally(() => this.running.delete(done));
        this.running.add(done);
      });
      this.pending.set(key, { dueAt, deadline, cancel });
    };
    wait(waitMs);
  }

  clear(key: string): void {
    this.pending.get(key)?.cancel();
    this.pending.delete(key);
  }

  /** Resolves once those that were due have been handled. */
  async close(): Promise<void> {
    this.isClosed = true;
    for (const key of this.pending.keys()) this.clear(key);
    await Promise.all(this.running);
  }
}
