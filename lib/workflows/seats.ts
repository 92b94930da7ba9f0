import { MAX_SCRIPTS_IN_MEMORY } from "@/lib/domain/workflows";
import type { Script } from "./sandbox";

/** Holds one workflow's script. It is empty before the first run and after an eviction. */
export interface Seat {
  script?: Script;
}

/**
 * Bounds the scripts in memory. A script that waits for children gives way to one that has
 * something to compute, and is replayed when it is next needed, so nesting cannot deadlock.
 */
export class Seats {
  private computing = 0;
  private readonly queue: (() => void)[] = [];
  /** Least recently used first. */
  private readonly resting = new Set<Seat>();

  /** `work` may put a script in the holder. */
  async use<Result>(seat: Seat, work: () => Promise<Result>): Promise<Result> {
    if (this.computing < MAX_SCRIPTS_IN_MEMORY) this.computing++;
    else await new Promise<void>((resolve) => this.queue.push(resolve));
    try {
      this.resting.delete(seat);
      const [oldest] = this.resting;
      if (oldest && this.computing + this.resting.size > MAX_SCRIPTS_IN_MEMORY) {
        await this.vacate(oldest);
      }
      return await work();
    } finally {
      this.resting.add(seat);
      const next = this.queue.shift();
      if (next) next();
      else this.computing--;
    }
  }

  async vacate(seat: Seat): Promise<void> {
    const { script } = seat;
    seat.script = undefined;
    this.resting.delete(seat);
    await script?.close();
  }
}
