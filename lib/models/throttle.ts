import type { Clock } from "@/lib/util/clock";

/** While calls wait, one more may run this often, so that a hung call holds nobody for long. */
const WIDEN_EVERY_MS = 10_000;
/** A limit that has not been met for this long is forgotten. */
const FORGET_AFTER_MS = 120_000;
/** So many served calls excuse one refusal. A busy endpoint refuses a few however slowly we call. */
const SERVED_PER_EXCUSE = 10;
/** Served calls that are remembered for that, beyond as many as are running. */
const MAX_CREDIT = 50;

/** Permission for one call to run. */
export interface ThrottlePermit {
  isUrgent: boolean;
  round: number;
}

interface Waiter {
  isUrgent: boolean;
  resolve(permit: ThrottlePermit): void;
}

/**
 * Paces the calls on one connection once it has limited their rate. A refusal among many successes
 * is excused. Any other pauses all calls and halves how many run at once; successes widen that
 * again. The calls that were sent together are one round, and their refusals count as one.
 */
export class Throttle {
  /** Rounds in a row that were refused while no call at all was being served. */
  refusedRounds = 0;
  private round = 0;
  private running = 0;
  private runningUrgent = 0;
  /** Served calls that have not yet excused a refusal. */
  private credit = 0;
  private concurrency = Infinity;
  private pausedUntil = -Infinity;
  private waiting: Waiter[] = [];
  private cancelTimer: (() => void) | undefined;

  constructor(private readonly clock: Clock) {}

  /** A permit, if a call may start now. An urgent call waits for a pause, never for other calls. */
  tryAcquire(isUrgent: boolean): ThrottlePermit | undefined {
    const sincePauseMs = this.clock.steadyNow() - this.pausedUntil;
    if (sincePauseMs > FORGET_AFTER_MS && this.waiting.length === 0) {
      this.concurrency = Infinity;
      this.refusedRounds = 0;
    }
    if (sincePauseMs < 0) return undefined;
    if (!isUrgent && (this.waiting.length > 0 || this.isFull())) return undefined;
    return this.start(isUrgent);
  }

  /** Rejects if the signal aborts. */
  acquire(isUrgent: boolean, signal: AbortSignal): Promise<ThrottlePermit> {
    return new Promise((resolve, reject) => {
      const onAbort = (): void => {
        this.waiting = this.waiting.filter((other) => other !== waiter);
        reject(signal.reason);
        this.admit();
      };
      const waiter: Waiter = {
        isUrgent,
        resolve(permit) {
          signal.removeEventListener("abort", onAbort);
          resolve(permit);
        },
      };
      signal.addEventListener("abort", onAbort);
      this.waiting[isUrgent ? "unshift" : "push"](waiter);
      this.admit();
    });
  }

  release({ isUrgent }: ThrottlePermit, outcome: "served" | "failed"): void {
    this.running--;
    if (isUrgent) this.runningUrgent--;
    if (outcome === "served") {
      this.refusedRounds = 0;
      this.concurrency += 1 / this.concurrency;
      if (this.credit < MAX_CREDIT + this.running) this.credit++;
    }
    if (this.waiting.length > 0) this.admit();
  }

  /**
   * Releases the permit after a rate limit, and holds every call back for `waitMs`. If the refusal
   * is excused it holds none back, and the caller must do its own waiting.
   */
  releaseRateLimited(permit: ThrottlePermit, waitMs: number): { isExcused: boolean } {
    const isExcused = this.credit >= SERVED_PER_EXCUSE;
    if (isExcused) this.credit -= SERVED_PER_EXCUSE;
    else this.pause(permit.round, waitMs);
    if (this.running === 1) this.refusedRounds++;
    this.release(permit, "failed");
    return { isExcused };
  }

  /** Forgets the refused rounds, and ends the pause. */
  reset(): void {
    this.refusedRounds = 0;
    this.pausedUntil = -Infinity;
    this.admit();
  }

  private pause(round: number, waitMs: number): void {
    if (round === this.round) {
      this.round++;
      this.concurrency = Math.max(1, Math.floor(Math.min(this.concurrency, this.running) / 2));
    }
    this.pausedUntil = Math.max(this.pausedUntil, this.clock.steadyNow() + waitMs);
  }

  /** Urgent calls count for at most half of the concurrency, so that they cannot starve the rest. */
  private isFull(): boolean {
    const others = this.running - this.runningUrgent;
    return others + Math.min(this.runningUrgent, this.concurrency / 2) >= this.concurrency;
  }

  private start(isUrgent: boolean): ThrottlePermit {
    this.running++;
    if (isUrgent) this.runningUrgent++;
    return { isUrgent, round: this.round };
  }

  private admit(): void {
    const pauseMs = this.pausedUntil - this.clock.steadyNow();
    let hasAdmitted = false;
    while (pauseMs <= 0 && this.waiting[0]) {
      const waiter = this.waiting[0];
      if (!waiter.isUrgent && this.isFull()) break;
      this.waiting.shift();
      waiter.resolve(this.start(waiter.isUrgent));
      hasAdmitted = true;
    }
    if (hasAdmitted || pauseMs > 0 || this.waiting.length === 0) {
      this.cancelTimer?.();
      this.cancelTimer = undefined;
    }
    if (this.waiting.length === 0 || this.cancelTimer) return;
    this.cancelTimer = this.clock.after(pauseMs > 0 ? pauseMs : WIDEN_EVERY_MS, () => {
      this.cancelTimer = undefined;
      if (pauseMs <= 0) this.concurrency = this.running + 1;
      this.admit();
    });
  }
}
