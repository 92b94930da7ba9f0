interface KeyQueue {
  held: number;
  waiting: Set<() => void>;
}

/**
 * Limits concurrent work, in total and for each key. A freed permit goes to the key that holds the
 * fewest, so that no key starves the others. Within a key, the first to ask is the first served.
 */
export class FairSemaphore<Key> {
  private readonly queues = new Map<Key, KeyQueue>();
  private held = 0;

  constructor(
    private limit: number,
    private readonly limitPerKey: number,
  ) {}

  /** Permits that are held or waited for. */
  get claims(): number {
    return [...this.queues.values()].reduce((sum, queue) => sum + queue.waiting.size, this.held);
  }

  /** A lower limit takes no permit away. It holds back new ones until enough are released. */
  setLimit(limit: number): void {
    this.limit = limit;
    this.admitWaiting();
  }

  isFreeFor(key: Key, limit = this.limit): boolean {
    return this.held < limit && (this.queues.get(key)?.held ?? 0) < this.limitPerKey;
  }

  /** Holds a permit during the work. Rejects if the signal aborts before the work begins. */
  async run<Result>(key: Key, signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    const release = await this.acquire(key, signal);
    try {
      signal.throwIfAborted();
      return await work();
    } finally {
      release?.();
    }
  }

  /** Resolves to the function that releases the permit, or to nothing if the signal aborts first. */
  acquire(key: Key, signal: AbortSignal): Promise<(() => void) | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    const queue = this.queues.get(key) ?? { held: 0, waiting: new Set() };
    this.queues.set(key, queue);
    return new Promise((resolve) => {
      const leave = (): void => {
        queue.waiting.delete(admit);
        if (isIdle(queue)) this.queues.delete(key);
        resolve(undefined);
      };
      const admit = (): void => {
        queue.waiting.delete(admit);
        queue.held++;
        this.held++;
        signal.removeEventListener("abort", leave);
        resolve(() => this.release(key, queue));
      };
      if (this.isFreeFor(key)) return admit();
      queue.waiting.add(admit);
      signal.addEventListener("abort", leave);
    });
  }

  private release(key: Key, queue: KeyQueue): void {
    queue.held--;
    this.held--;
    // The key goes to the back, so that keys with equal shares take turns.
    this.queues.delete(key);
    if (!isIdle(queue)) this.queues.set(key, queue);
    this.admitWaiting();
  }

  private admitWaiting(): void {
    while (this.held < this.limit) {
      const [admit] = this.nextQueue()?.waiting ?? [];
      if (!admit) return;
      admit();
    }
  }

  /** It passes only keys that hold a permit, so its cost does not grow with those that wait. */
  private nextQueue(): KeyQueue | undefined {
    let next: KeyQueue | undefined;
    for (const queue of this.queues.values()) {
      if (queue.waiting.size > 0 && queue.held < (next?.held ?? this.limitPerKey)) next = queue;
      if (next?.held === 0) break;
    }
    return next;
  }
}

function isIdle({ held, waiting }: KeyQueue): boolean {
  return held === 0 && waiting.size === 0;
}
