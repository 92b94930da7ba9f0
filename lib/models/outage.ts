import type { Outage } from "@/lib/db/schema/trees";
import type { ModelError } from "./model";

const FIRST_BACKOFF_MS = 500;
export const MAX_BACKOFF_MS = 20_000;

export function backoffMsAfter(earlierWaits: number): number {
  return Math.min(FIRST_BACKOFF_MS * 2 ** earlierWaits, MAX_BACKOFF_MS);
}

/** What is known of a model after `tries` requests in a row have failed, the last with `failure`. */
export function outageAfter(
  failure: ModelError,
  of: "request" | "probe",
  tries: number,
  now: number,
): Outage {
  const backoffMs = backoffMsAfter(tries - 1);
  return {
    cause: failure.message,
    needsPerson: failure.needsPerson,
    isConfirmed: of === "probe",
    tries,
    triedAt: now,
    nextTryAt: now + Math.max(backoffMs, failure.retry?.afterMs ?? 0),
  };
}

/** A call was given up for now, because the fault is the model's and not the request's. */
export class OutageError extends Error {
  constructor(readonly outage: Outage) {
    super(outage.cause);
  }
}
