import { MAX_SCRIPTS_IN_MEMORY } from "@/lib/domain/workflows";
import type { RunningScript } from "./sandbox";

/** Holds one workflow's script. It is empty before the first run and after an eviction. */
export interface ScriptHolder {
  script?: RunningScript;
}

/**
 * Bounds the scripts in memory. A script that waits for children gives way to one that has
 * something to compute, and is replayed when it is next needed, so nesting cannot deadlock.
 */
export class ScriptPool {
  private computing = 0;
  private readonly queue: (() => void)[] = [];
  /** Least recently used first. */
  private readonly idle = new Set<ScriptHolder>();

  /** `work` may put a script in the holder. */
  async use<Result>(holder: ScriptHolder, work: () => Promise<Result>): Promise<Result> {
    if (this.computing < MAX_SCRIPTS_IN_MEMORY) this.computing++;
    else await new Promise<void>((resolve) => this.queue.push(resolve));
    try {
      this.idle.delete(holder);
      const [oldest] = this.idle;
      if (oldest && this.computing + this.idle.size > MAX_SCRIPTS_IN_MEMORY) {
        await this.evict(oldest);
      }
      return await work();
    } finally {
      this.idle.add(holder);
      const next = this.queue.shift();
      if (next) next();
      else this.computing--;
    }
  }

  async evict(holder: ScriptHolder): Promise<void> {
    const { script } = holder;
    holder.script = undefined;
    this.idle.delete(holder);
    await script?.close();
  }
}
