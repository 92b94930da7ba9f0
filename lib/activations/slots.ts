import type { Limits } from "@/lib/domain/limits";
import type { Tree } from "@/lib/store/tree";

interface Line {
  running: number;
  waiting: Set<() => void>;
}

/** Admission: first come first served within a tree, and the tree with fewest first between them. */
export class Slots {
  private readonly lines = new Map<Tree, Line>();
  private running = 0;

  constructor(private readonly limits: Pick<Limits, "maxRunning" | "maxRunningTotal">) {}

  /** Slots that are taken or waited for. */
  get claims(): number {
    return [...this.lines.values()].reduce((sum, line) => sum + line.waiting.size, this.running);
  }

  isFreeFor(tree: Tree): boolean {
    const { maxRunning, maxRunningTotal } = this.limits;
    return this.running < maxRunningTotal && (this.lines.get(tree)?.running ?? 0) < maxRunning;
  }

  /** Resolves to the function that gives the slot back, or to nothing if the signal aborts first. */
  take(tree: Tree, signal: AbortSignal): Promise<(() => void) | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    const line = this.lines.get(tree) ?? { running: 0, waiting: new Set() };
    this.lines.set(tree, line);
    return new Promise((resolve) => {
      const leave = (): void => {
        line.waiting.delete(admit);
        this.tidy(tree, line);
        resolve(undefined);
      };
      const admit = (): void => {
        line.waiting.delete(admit);
        line.running++;
        this.running++;
        signal.removeEventListener("abort", leave);
        resolve(() => this.giveBack(tree, line));
      };
      if (this.isFreeFor(tree)) return admit();
      line.waiting.add(admit);
      signal.addEventListener("abort", leave);
    });
  }

  private giveBack(tree: Tree, line: Line): void {
    line.running--;
    this.running--;
    // To the back, so that trees with equal shares take turns.
    this.lines.delete(tree);
    this.lines.set(tree, line);
    let next: Line | undefined;
    for (const [other, candidate] of this.lines) {
      if (candidate.waiting.size === 0 || !this.isFreeFor(other)) continue;
      if (!next || candidate.running < next.running) next = candidate;
    }
    next?.waiting.values().next().value!();
    this.tidy(tree, line);
  }

  private tidy(tree: Tree, line: Line): void {
    if (line.running === 0 && line.waiting.size === 0) this.lines.delete(tree);
  }
}
