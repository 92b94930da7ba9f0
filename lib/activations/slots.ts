import { charsInRows } from "@/lib/agent/context/shortening";
import { contextWindowOf } from "@/lib/agent/context/window";
import type { Limits } from "@/lib/domain/limits";
import type { ChildAgent, Tree } from "@/lib/store/tree";
import { FairSemaphore } from "@/lib/util/fair-semaphore";
import { crashesDuring } from "./background-subagents";

/** For its prompt, its tools and its connection to the model. */
const BYTES_PER_CHILD = 128_000;
const BYTES_PER_CHAR = 2;
/** A crash may mean that the estimate is too low, so each one lets a quarter as many run. */
const WEIGHT_PER_CRASH = 4;

/** A child's right to run. */
export interface Slot {
  /** Takes note of the size of its conversation, which must be loaded. */
  weigh(): void;
  /** The running children take more memory than there is, and this one is not alone. */
  isCrowded(): boolean;
  release(): void;
}

/**
 * Decides how many children run at once: no more than the limits allow, and no more than fit in
 * memory. A child's size is known only once it is loaded, so they are admitted one by one.
 */
export class Slots {
  private readonly permits: FairSemaphore<Tree>;
  private readonly bytesByChild = new Map<ChildAgent, number>();
  private bytes = 0;

  constructor(
    private readonly limits: Limits,
    private readonly memoryBytes: number,
  ) {
    this.permits = new FairSemaphore(1, limits.maxRunning);
  }

  /** Slots that are held or waited for. */
  get claims(): number {
    return this.permits.claims;
  }

  isFreeFor(tree: Tree): boolean {
    return this.permits.isFreeFor(tree, this.capacity);
  }

  /** Resolves to nothing if the signal aborts first. */
  async acquire(child: ChildAgent, signal: AbortSignal): Promise<Slot | undefined> {
    const releasePermit = await this.permits.acquire(child.tree, signal);
    if (!releasePermit) return undefined;
    // A fork shares the rows that it inherits with its parent.
    let rowsCounted = child.session.inheritedSeq;
    let storedChars = 0;
    return {
      weigh: () => {
        storedChars += charsInRows(child.history.slice(rowsCounted));
        rowsCounted = child.history.length;
        this.setWeight(child, estimateBytes(child, storedChars));
      },
      isCrowded: () => this.bytes > this.memoryBytes && this.bytesByChild.size > 1,
      release: () => {
        this.setWeight(child, 0);
        releasePermit();
      },
    };
  }

  /** How many children of the present average size may run. One always may. */
  private get capacity(): number {
    const running = this.bytesByChild.size;
    const fitting = running > 0 ? Math.floor((this.memoryBytes / this.bytes) * running) : Infinity;
    return Math.max(1, Math.min(fitting, this.limits.maxRunningTotal));
  }

  private setWeight(child: ChildAgent, bytes: number): void {
    this.bytes += bytes - (this.bytesByChild.get(child) ?? 0);
    if (bytes > 0) this.bytesByChild.set(child, bytes);
    else this.bytesByChild.delete(child);
    this.permits.setLimit(Math.min(this.capacity, this.bytesByChild.size + 1));
  }
}

function estimateBytes({ history, activation, tree }: ChildAgent, storedChars: number): number {
  // What is sent is held twice more: encoded for the next call, and as the body of this one.
  const chars = storedChars + 2 * contextWindowOf(history).chars;
  // A foreground child's crashes count against its chat's turn.
  const crashes = Math.max(crashesDuring(activation), tree.root.session.crashes);
  return (BYTES_PER_CHILD + chars * BYTES_PER_CHAR) * WEIGHT_PER_CRASH ** crashes;
}
