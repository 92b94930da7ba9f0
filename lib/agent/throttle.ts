import type { Clock } from "@/lib/domain/clock";

/** While calls wait, one more may run this often, so that a hung call holds nobody for long. */
const WIDEN_EVERY_MS = 10_000;
/** A limit that has not been met for this long is forgotten. */
const FORGET_AFTER_MS = 120_000;

interface Waiter {
  isUrgent: boolean;
  /** With the round in which it may run, or with the reason why it never will. */
  resolve(admission: number | Error): void;
}

/**
 * Paces the calls on one connection once it has limited their rate. A refusal pauses them all and
 * halves how many run at once; successes widen that again. The calls that were sent together are
 * one round, and their refusals count as one.
 */
export class Throttle {
  /** Rounds in a row that were refused while no call at all was being served. */
  fruitlessRounds = 0;
  private round = 0;
  private running = 0;
  private width = Infinity;
  private pausedUntil = 0;
  private waiting: Waiter[] = [];
  private cancelTimer: (() => void) | undefined;

  constructor(private readonly clock: Clock) {}

  /** The round, if a call may start now. An urgent call waits for a pause, never for other calls. */
  tryEnter(isUrgent: boolean): number | undefined {
    const sincePauseMs = this.clock.now() - this.pausedUntil;
    if (sincePauseMs > FORGET_AFTER_MS && this.waiting.length === 0) {
      this.width = Infinity;
      this.fruitlessRounds = 0;
    }
    if (sincePauseMs < 0) return undefined;
    if (!isUrgent && (this.waiting.length > 0 || this.running >= this.width)) return undefined;
    this.running++;
    return this.round;
  }

  /** Resolves with the round, or rejects if the signal aborts or `giveUp` is called. */
  enter(isUrgent: boolean, signal: AbortSignal): Promise<number> {
    return new Promise((resolve, reject) => {
      const onAbort = (): void => {
        this.waiting = this.waiting.filter((other) => other !== waiter);
        reject(signal.reason);
        this.admit();
      };
      const waiter: Waiter = {
        isUrgent,
        resolve(admission) {
          signal.removeEventListener("abort", onAbort);
          if (admission instanceof Error) reject(admission);
          else resolve(admission);
        },
      };
      signal.addEventListener("abort", onAbort);
      this.waiting[isUrgent ? "unshift" : "push"](waiter);
      this.admit();
    });
  }

  leave(outcome: "served" | "failed"): void {
    this.running--;
    if (outcome === "served") {
      this.fruitlessRounds = 0;
      this.width += 1 / this.width;
    }
    if (this.waiting.length > 0) this.admit();
  }

  /** Leaves after a rate limit, and holds every call back for `waitMs`. */
  leaveRefused(round: number, waitMs: number): void {
    if (round === this.round) {
      this.round++;
      this.width = Math.max(1, Math.floor(Math.min(this.width, this.running) / 2));
    }
    this.pausedUntil = Math.max(this.pausedUntil, this.clock.now() + waitMs);
    if (this.running === 1) this.fruitlessRounds++;
    this.leave("failed");
  }

  /** Fails every call that waits, and starts afresh. */
  giveUp(reason: Error): void {
    for (const waiter of this.waiting.splice(0)) waiter.resolve(reason);
    this.fruitlessRounds = 0;
    this.pausedUntil = 0;
    this.admit();
  }

  private admit(): void {
    const pauseMs = this.pausedUntil - this.clock.now();
    let hasAdmitted = false;
    while (pauseMs <= 0 && this.waiting.length > 0) {
      if (!this.waiting[0]!.isUrgent && this.running >= this.width) break;
      this.running++;
      this.waiting.shift()!.resolve(this.round);
      hasAdmitted = true;
    }
    if (hasAdmitted || pauseMs > 0 || this.waiting.length === 0) {
      this.cancelTimer?.();
      this.cancelTimer = undefined;
    }
    if (this.waiting.length === 0 || this.cancelTimer) return;
    this.cancelTimer = this.clock.after(pauseMs > 0 ? pauseMs : WIDEN_EVERY_MS, () => {
      this.cancelTimer = undefined;
      if (pauseMs <= 0) this.width = this.running + 1;
      this.admit();
    });
  }
}
