import type { Activity } from "@/lib/domain/session";
import { sleep, unlessAborted, type Clock } from "@/lib/util/clock";
import { splitModelName } from "./endpoint";
import { ModelError } from "./model";
import { backoffMsAfter, outageAfter, OutageError } from "./outage";
import { Throttle, type ThrottlePermit } from "./throttle";

/** Errors, and rate limits, that one request may meet while its model answers others. */
const MAX_FAILURES = { errors: 5, rateLimits: 30 };
/** Rounds of rate limits with nothing served on the connection, before the model is probed. */
const MAX_REFUSED_ROUNDS = 7;
/** A call that is asked to wait longer than this gives up its slot, and is held. */
const MAX_ASKED_WAIT_MS = { errors: 5_000, rateLimits: 60_000 };
/** A first failure is tried again without a probe, unless it took this long. */
const SLOW_FAILURE_MS = 5_000;
/** A wait is longer by up to this share, so that calls that failed together come back apart. */
const JITTER = 0.25;

type FailureCounts = typeof MAX_FAILURES;

export interface RetryableCall<Result> {
  model: string;
  /** Whoever makes the call again after it has been held. */
  owner: object;
  /** A chat's own call, which never queues behind children. */
  isUrgent: boolean;
  signal: AbortSignal;
  attempt(): Promise<Result>;
  /** Receives the reason, worded for people, why the next attempt has not begun. */
  onWait(why: Activity): void;
}

/**
 * Tries model calls again while that may help, and paces those that share a connection. A probe
 * tells whether a failure is the request's, which then fails alone, or the model's.
 */
export class Retrier {
  private readonly throttles = new Map<string | undefined, Throttle>();
  /** Of calls that were held only because they were asked to wait, which must not go on for ever. */
  private readonly carried = new WeakMap<object, FailureCounts>();
  private waits = 0;

  constructor(
    private readonly clock: Clock,
    private readonly probe: (model: string) => Promise<ModelError | undefined>,
  ) {}

  /** Rejects with an OutageError, with the request's last error, or once the signal aborts. */
  async run<Result>(call: RetryableCall<Result>): Promise<Result> {
    const { isUrgent, signal, owner } = call;
    const throttle = this.throttleOf(call.model);
    const counts = this.carried.get(owner) ?? { errors: 0, rateLimits: 0 };
    this.carried.delete(owner);
    for (;;) {
      signal.throwIfAborted();
      let permit = throttle.tryAcquire(isUrgent);
      if (!permit) {
        if (counts.rateLimits === 0) call.onWait({ label: "Waiting for the model's rate limit" });
        permit = await throttle.acquire(isUrgent, signal);
      }
      const sentAt = this.clock.steadyNow();
      try {
        const result = await call.attempt();
        throttle.release(permit, "served");
        return result;
      } catch (error) {
        if (isBriefRateLimit(error) && !signal.aborted) {
          await this.slowDown(call, permit, error, ++counts.rateLimits);
          continue;
        }
        throttle.release(permit, "failed");
        signal.throwIfAborted();
        if (!(error instanceof ModelError)) throw error;
        if (error.needsPerson) await this.giveUpForPerson(call, error);
        await this.backOff(call, error, counts, this.clock.steadyNow() - sentAt);
      }
    }
  }

  private async giveUpForPerson(call: RetryableCall<unknown>, error: ModelError): Promise<never> {
    // Some endpoints also deny access to a request for what it says.
    if (error.refusal?.status !== 403) throw this.outage(error, "request", 1);
    await this.throwIfDown(call, 1);
    throw error;
  }

  private async backOff(
    call: RetryableCall<unknown>,
    error: ModelError,
    counts: FailureCounts,
    tookMs: number,
  ): Promise<void> {
    if (!error.retry) throw error;
    const kind = error.retry.isRateLimit ? "rateLimits" : "errors";
    const count = ++counts[kind];
    const isLast = count >= MAX_FAILURES[kind];
    if (!isLast && (error.retry.afterMs ?? 0) > MAX_ASKED_WAIT_MS[kind]) {
      this.carried.set(call.owner, counts);
      throw this.outage(error, "request", count);
    }
    if (count > 1 || tookMs > SLOW_FAILURE_MS) await this.throwIfDown(call, count);
    if (isLast) throw finalError(error, count);
    const waitMs = this.waitAfter(error, count - 1);
    const when = `in ${Math.ceil(waitMs / 1000)} s (${count + 1} of ${MAX_FAILURES[kind]})`;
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
    const ownWaits = call.isUrgent ? Math.min(count, MAX_FAILURES.errors) - 1 : 0;
    const waitMs = this.waitAfter(error, Math.max(ownWaits, throttle.refusedRounds));
    const { isExcused } = throttle.releaseRateLimited(permit, waitMs);
    const isStalled = throttle.refusedRounds >= MAX_REFUSED_ROUNDS;
    if (isStalled || count >= MAX_FAILURES.rateLimits) {
      await this.throwIfDown(call, count).finally(() => isStalled && throttle.reset());
      if (count >= MAX_REFUSED_ROUNDS) throw finalError(error, count);
    }
    const label = `Trying again in ${Math.ceil(waitMs / 1000)} s or more`;
    call.onWait({ label, detail: error.message, retrying: true });
    if (isExcused) await sleep(this.clock, waitMs, call.signal);
  }

  private async throwIfDown(call: RetryableCall<unknown>, tries: number): Promise<void> {
    call.onWait({ label: "Checking whether the model is down", retrying: true });
    const failure = await unlessAborted(this.probe(call.model), call.signal);
    if (failure) throw this.outage(failure, "probe", tries + 1);
  }

  private outage(failure: ModelError, of: "request" | "probe", tries: number): OutageError {
    return new OutageError(outageAfter(failure, of, tries, this.clock.now()));
  }

  private waitAfter({ retry }: ModelError, earlierWaits: number): number {
    // Multiples of the golden ratio spread as chance would, and a simulation can repeat them.
    const spread = (this.waits++ * 0.618_034) % 1;
    const backoffMs = backoffMsAfter(earlierWaits);
    return Math.max(retry?.afterMs ?? 0, Math.round(backoffMs * (1 + JITTER * spread)));
  }

  private throttleOf(model: string): Throttle {
    const connection = splitModelName(model)?.connection;
    let throttle = this.throttles.get(connection);
    if (!throttle) this.throttles.set(connection, (throttle = new Throttle(this.clock)));
    return throttle;
  }
}

function isBriefRateLimit(error: unknown): error is ModelError {
  if (!(error instanceof ModelError) || !error.retry?.isRateLimit) return false;
  return (error.retry.afterMs ?? 0) <= MAX_ASKED_WAIT_MS.rateLimits;
}

function finalError(error: ModelError, tries: number): ModelError {
  return new ModelError(
    `${error.message} (Tried ${tries} times, while the model answered another request.)`,
  );
}
