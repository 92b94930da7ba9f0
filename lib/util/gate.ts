/** Limits concurrent work, in total and for each key, so that no key starves the others. */
export class Gate<Key> {
  private readonly running: Key[] = [];
  private readonly waiting = new Map<() => void, Key>();

  constructor(
    private readonly limit: number,
    private readonly limitPerKey: number,
  ) {}

  /** Rejects if the signal aborts while it waits. */
  async run<Result>(key: Key, signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    await this.enter(key, signal);
    try {
      signal.throwIfAborted();
      return await work();
    } finally {
      this.running.splice(this.running.indexOf(key), 1);
      this.admit();
    }
  }

  private enter(key: Key, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.waiting.delete(go);
        reject(signal.reason);
      };
      const go = (): void => {
        signal.removeEventListener("abort", leave);
        resolve();
      };
      signal.addEventListener("abort", leave);
      this.waiting.set(go, key);
      this.admit();
    });
  }

  /** The key with the least work running goes first. Ties go to the longest waiting. */
  private admit(): void {
    if (this.running.length >= this.limit) return;
    let next: { go: () => void; key: Key; count: number } | undefined;
    for (const [go, key] of this.waiting) {
      const count = this.running.filter((other) => other === key).length;
      if (count < (next?.count ?? this.limitPerKey)) next = { go, key, count };
    }
    if (!next) return;
    this.waiting.delete(next.go);
    this.running.push(next.key);
    next.go();
  }
}
