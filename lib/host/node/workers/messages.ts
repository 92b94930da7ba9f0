/** What a job in a worker may call on the server. Arguments and results are copied across. */
export type Calls = Record<string, (...args: never[]) => Promise<unknown>>;

/** An error's own fields are lost when it is copied between threads. */
export type Outcome = { value: unknown } | { error: { message: string; code?: unknown } };

export type ToWorker = { job: unknown } | { answered: number; outcome: Outcome };
export type FromWorker = { done: Outcome } | { call: number; name: string; args: unknown[] };

export async function outcomeOf(work: () => Promise<unknown>): Promise<Outcome> {
  try {
    return { value: await work() };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    return { error: { message, code } };
  }
}

export function valueOf(outcome: Outcome): unknown {
  if ("value" in outcome) return outcome.value;
  throw Object.assign(new Error(outcome.error.message), { code: outcome.error.code });
}
