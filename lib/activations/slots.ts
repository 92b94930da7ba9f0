import type { Limits } from "@/lib/domain/limits";
import type { Tree } from "@/lib/store/tree";

interface TreeQueue {
  running: number;
  waiting: Set<() => void>;
}

/** Admission: first come first served within a tree, and the tree with fewest first between them. */
export class Slots {
  private readonly queues = new Map<Tree, TreeQueue>();
  private running = 0;

  constructor(private readonly limits: Pick<Limits, "maxRunning" | "maxRunningTotal">) {}

  /** Slots that are taken or waited for. */
  get claims(): number {
    return [...this.queues.values()].reduce((sum, queue) => sum + queue.waiting.size, this.running);
  }

  isFreeFor(tree: Tree): boolean {
    const { maxRunning, maxRunningTotal } = this.limits;
    return this.running < maxRunningTotal && (this.queues.get(tree)?.running ?? 0) < maxRunning;
  }

  /** Resolves to the function that gives the slot back, or to nothing if the signal aborts first. */
  take(tree: Tree, signal: AbortSignal): Promise<(() => void) | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    const queue = this.queues.get(tree) ?? { running: 0, waiting: new Set() };
    this.queues.set(tree, queue);
    return new Promise((resolve) => {
      const leave = (): void => {
        queue.waiting.delete(admit);
        this.dropIfEmpty(tree, queue);
        resolve(undefined);
      };
      const admit = (): void => {
        queue.waiting.delete(admit);
        queue.running++;
        this.running++;
        signal.removeEventListener("abort", leave);
        resolve(() => this.giveBack(tree, queue));
      };
      if (this.isFreeFor(tree)) return admit();
      queue.waiting.add(admit);
      signal.addEventListener("abort", leave);
    });
  }

  private giveBack(tree: Tree, queue: TreeQueue): void {
    queue.running--;
    this.running--;
    // To the back, so that trees with equal shares take turns.
    this.queues.delete(tree);
    this.queues.set(tree, queue);
    let next: TreeQueue | undefined;
    for (const [other, candidate] of this.queues) {
      if (candidate.waiting.size === 0 || !this.isFreeFor(other)) continue;
      if (!next || candidate.running < next.running) next = candidate;
    }
    next?.waiting.values().next().value!();
    this.dropIfEmpty(tree, queue);
  }

  private dropIfEmpty(tree: Tree, queue: TreeQueue): void {
    if (queue.running === 0 && queue.waiting.size === 0) this.queues.delete(tree);
  }
}
