import type { Activity } from "@/lib/domain/session";
import { sleep, type Clock } from "@/lib/util/clock";
import { pluralize } from "@/lib/util/text";
import { splitModelName } from "./endpoint";
import { ModelError } from "./model";
import { Throttle, type ThrottlePermit } from "./throttle";

const MAX_ATTEMPTS = 5;
/** Rounds of rate limits with nothing served on the connection, before all that wait there fail. */
const MAX_REFUSED_ROUNDS = 7;
/** Rate limits that one call meets while others are served. */
const MAX_RATE_LIMITS = 30;
const FIRST_BACKOFF_MS = 500;
const MAX_RETRY_WAIT_MS = 60_000;
/** A wait is longer by up to this share, so that calls that failed together come back apart. */
const JITTER = 0.25;

export interface RetryableCall<Result> {
  model: string;
  /** A chat's own call, which never queues behind children. */
  isUrgent: boolean;
  signal: AbortSignal;
  attempt(): Promise<Result>;
  /** Receives the reason, worded for people, why the next attempt has not begun. */
  onWait(why: Activity): void;
}

/** Tries model calls again while that may help, and paces those that share a connection. */
export class Retrier {
  private readonly throttles = new Map<string | undefined, Throttle>();
  private waits = 0;

  constructor(private readonly clock: Clock) {}

  /** Rejects with the last error, or once the signal aborts. */
  async run<Result>(call: RetryableCall<Result>): Promise<Result> {
    const { isUrgent, signal } = call;
    const throttle = this.throttleOf(call.model);
    let failures = 0;
    let rateLimits = 0;
    for (;;) {
      signal.throwIfAborted();
      let permit = throttle.tryAcquire(isUrgent);
      if (!permit) {
        if (rateLimits === 0) call.onWait({ label: "Waiting for the model's rate limit" });
        permit = await throttle.acquire(isUrgent, signal);
      }
      try {
        const result = await call.attempt();
        throttle.release(permit, "served");
        return result;
      } catch (error) {
        if (isRateLimit(error) && !signal.aborted) {
          await this.slowDown(call, permit, error, ++rateLimits);
          continue;
        }
        throttle.release(permit, "failed");
        signal.throwIfAborted();
        await this.backOff(call, error, ++failures);
      }
    }
  }

  private async backOff(
    call: RetryableCall<unknown>,
    error: unknown,
    failures: number,
  ): Promise<void> {
    if (!(error instanceof ModelError) || !error.retry) throw error;
    if (failures === MAX_ATTEMPTS) throw finalError(error, `Tried ${MAX_ATTEMPTS} times.`);
    const { afterMs = 0 } = error.retry;
    if (afterMs > MAX_RETRY_WAIT_MS) {
      const minutes = pluralize(Math.ceil(afterMs / 60_000), "minute");
      throw finalError(error, `The endpoint asks for a wait of ${minutes}, which is too long.`);
    }
    const waitMs = this.waitAfter(error, failures - 1);
    const when = `in ${Math.ceil(waitMs / 1000)} s (${failures + 1} of ${MAX_ATTEMPTS})`;
    call.onWait({ label: `Trying again ${when}`, detail: error.message, retrying: true });
    await sleep(this.clock, waitMs, call.signal);
  }

  private async slowDown(
    call: RetryableCall<unknown>,
    permit: ThrottlePermit,
    error: ModelError,
    count: number,
  ): Promise<void> {
    const throttle = this.throttleOf(call.model);
    // No queue spaces out an urgent call's attempts, so its own backoff must.
    const ownWaits = call.isUrgent ? Math.min(count, MAX_ATTEMPTS) - 1 : 0;
    const waitMs = this.waitAfter(error, Math.max(ownWaits, throttle.refusedRounds));
    const { isExcused } = throttle.releaseRateLimited(permit, waitMs);
    if (throttle.refusedRounds >= MAX_REFUSED_ROUNDS) {
      const reason = finalError(error, `Tried ${MAX_REFUSED_ROUNDS} times.`);
      throttle.rejectWaiters(reason);
      throw reason;
    }
    if (count === MAX_RATE_LIMITS) throw finalError(error, `Tried ${MAX_RATE_LIMITS} times.`);
    const label = `Trying again in ${Math.ceil(waitMs / 1000)} s or more`;
    call.onWait({ label, detail: error.message, retrying: true });
    if (isExcused) await sleep(this.clock, waitMs, call.signal);
  }

  private waitAfter({ retry }: ModelError, earlierWaits: number): number {
    // Multiples of the golden ratio spread as chance would, and a simulation can repeat them.
    const spread = (this.waits++ * 0.618_034) % 1;
    const backoffMs = FIRST_BACKOFF_MS * 2 ** earlierWaits * (1 + JITTER * spread);
    return Math.max(retry?.afterMs ?? 0, Math.round(backoffMs));
  }

  private throttleOf(model: string): Throttle {
    const connection = splitModelName(model)?.connection;
    let throttle = this.throttles.get(connection);
    if (!throttle) this.throttles.set(connection, (throttle = new Throttle(this.clock)));
    return throttle;
  }
}

function isRateLimit(error: unknown): error is ModelError {
  if (!(error instanceof ModelError) || !error.retry?.isRateLimit) return false;
  return (error.retry.afterMs ?? 0) <= MAX_RETRY_WAIT_MS;
}

function finalError(error: ModelError, why: string): ModelError {
  return new ModelError(`${error.message} (${why})`);
}
