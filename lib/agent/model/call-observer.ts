import { ModelError, type ModelReply, type RequestProfile } from "@/lib/models/model";
import type { Agent } from "@/lib/store/tree";

/** One request to a model, once it is over. */
export interface ModelAttempt {
  profile: RequestProfile;
  startedAt: number;
  /** A failure is named by its kind, never in the endpoint's words, which may quote the request. */
  outcome: { reply: ModelReply } | { failure: string };
}

export type CallObserver = (agent: Agent, attempt: ModelAttempt) => void;

/** The failure of an attempt that a stop, a pause or a shutdown cut short. */
export const INTERRUPTED = "interrupted";

export function failureKindOf(error: unknown, signal: AbortSignal): string {
  if (signal.aborted) return INTERRUPTED;
  if (!(error instanceof ModelError)) return "internal";
  return String(error.refusal?.status ?? (error.overflow ? "overflow" : "no_answer"));
}
