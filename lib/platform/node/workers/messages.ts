import { isProblem, Problem } from "@/lib/util/problem";

/** What a job in a worker may call on the server. Arguments and results are copied across. */
export type ServerCalls = Record<string, (...args: never[]) => Promise<unknown>>;

/** An error's own fields are lost when it is copied between threads. */
export type WorkerOutcome =
  | { value: unknown }
  | { error: { message: string; code?: unknown; status?: number } };

export type ToWorker = { job: unknown } | { answered: number; outcome: WorkerOutcome };
export type FromWorker = { done: WorkerOutcome } | { call: number; name: string; args: unknown[] };

export async function captureOutcome(work: () => Promise<unknown>): Promise<WorkerOutcome> {
  try {
    return { value: await work() };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    return { error: { message, code, status: isProblem(error) ? error.status : undefined } };
  }
}

export function unwrapOutcome(outcome: WorkerOutcome): unknown {
  if ("value" in outcome) return outcome.value;
  const { message, code, status } = outcome.error;
  throw Object.assign(status ? new Problem(status, message) : new Error(message), { code });
}
