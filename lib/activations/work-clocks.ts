import type { Transaction } from "@/lib/store/transaction";
import { isChild, type ChildAgent } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import type { Writer } from "@/lib/store/writer";
import type { Clock } from "@/lib/util/clock";
import { errorLogFields } from "@/lib/util/error-log-fields";
import type { Log } from "@/lib/util/log";

/** A running clock is stored this often, so a crash came at most this long after `workingSince`. */
export const CLOCK_SAVE_MS = 10_000;

/** Stores the time at work of running children, so that a crash takes back none that was shown. */
export class WorkClocks {
  /** Each keeps its tree cached, since a save must not write to a tree that has been dropped. */
  private readonly running = new Map<ChildAgent, () => void>();
  private cancelTimer: (() => void) | undefined;
  private isClosed = false;

  constructor(
    private readonly writer: Writer,
    trees: TreeCache,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    writer.on("agent-changed", ({ agent }) => {
      if (!isChild(agent)) return;
      if (agent.activation.workingSince === null || agent.tree.deleted) this.forget(agent);
      else if (!this.running.has(agent)) this.running.set(agent, trees.hold(agent.tree));
      this.schedule();
    });
    writer.on("tree-deleted", ({ tree }) => {
      for (const child of this.running.keys()) if (child.tree === tree) this.forget(child);
      this.schedule();
    });
  }

  close(): void {
    this.isClosed = true;
    this.schedule();
  }

  private forget(child: ChildAgent): void {
    this.running.get(child)?.();
    this.running.delete(child);
  }

  private schedule(): void {
    if (this.running.size > 0 && !this.isClosed) {
      this.cancelTimer ??= this.clock.after(CLOCK_SAVE_MS, () => this.save());
    } else {
      this.cancelTimer?.();
      this.cancelTimer = undefined;
    }
  }

  private save(): void {
    this.cancelTimer = undefined;
    this.schedule();
    this.writer
      .commit((tx) => this.running.forEach((_, child) => saveClock(tx, child)))
      .catch((error: unknown) => this.log("storage.failed", errorLogFields(error)));
  }
}

function saveClock(tx: Transaction, child: ChildAgent): void {
  const { workedMs, workingSince } = child.activation;
  if (workingSince === null || workingSince >= tx.now || child.tree.deleted) return;
  tx.updateActivation(child, { workedMs: workedMs + tx.now - workingSince, workingSince: tx.now });
}
