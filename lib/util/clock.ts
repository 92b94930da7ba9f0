/** Longer timeouts overflow, and fire at once. */
export const MAX_TIMEOUT_MS = 24 * 60 * 60 * 1000;

/** Time, as the engine sees it. The host supplies it, so that a simulation can supply another. */
export interface Clock {
  /** The time of day, for what is stored or shown. It can be set back or forward. */
  now(): number;
  /** For measuring a wait: it only ever runs on, from an arbitrary start. */
  steadyNow(): number;
  /** Calls back after `ms`; with 0, as soon as pending I/O has had its turn. Returns a cancel. */
  after(ms: number, callback: () => void): () => void;
}

/** Resolves after `ms`, or at once when the signal aborts. */
export function sleep(clock: Clock, ms: number, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const wake = (): void => {
      cancel();
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const cancel = clock.after(ms, wake);
    signal.addEventListener("abort", wake);
  });
}

/** A local database answers on this thread, so awaiting it lets no stream or request through. */
export function yieldToEventLoop(clock: Clock): Promise<void> {
  return new Promise((resolve) => clock.after(0, resolve));
}

/** Stops waiting for work that cannot itself be aborted. Rejects with the signal's reason. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const leave = (): void => reject(signal.reason as Error);
    if (signal.aborted) leave();
    signal.addEventListener("abort", leave);
    void work.then(resolve, reject).finally(() => signal.removeEventListener("abort", leave));
  });
}
