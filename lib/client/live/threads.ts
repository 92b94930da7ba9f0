import type { Thread } from "@/lib/domain/comments";
import { formatStep, type StepAddress } from "@/lib/domain/step-address";

/** The comments in a session and its descendants, indexed for the rows that draw them. */
export interface Threads {
  /** By `stepKey`, oldest first. */
  byStep: ReadonlyMap<string, Thread>;
  /** How many are open, by session. */
  open: ReadonlyMap<string, number>;
}

export const NO_THREADS: Threads = { byStep: new Map(), open: new Map() };

export function stepKey(sessionId: string, step: StepAddress): string {
  return `${sessionId}/${formatStep(step)}`;
}

export function withThreads(before: Threads, changed: Thread[], removed: string[] = []): Threads {
  const kept = [...before.byStep].filter(([, { id }]) => !removed.includes(id));
  const byStep = new Map(kept);
  for (const thread of changed) byStep.set(stepKey(thread.sessionId, thread), thread);
  const open = new Map<string, number>();
  for (const { sessionId, resolved } of byStep.values()) {
    if (!resolved) open.set(sessionId, (open.get(sessionId) ?? 0) + 1);
  }
  return { byStep, open };
}
