import type { Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";
import { recordTimelineEvent } from "./timeline-events";

// A deferred notice is stored like any other, but calls for no step until its deferral ends.

/** Defers the next notice and all after it. If some are deferred already, the shorter wait wins. */
export function deferNotices(tx: Transaction, agent: Agent, groupId: string, waitMs: number): void {
  const { deferral, lastInput } = agent.session;
  const dueAt = tx.now + waitMs;
  if (deferral && deferral.dueAt <= dueAt) return;
  if (!deferral) recordTimelineEvent(tx, agent, { kind: "deferred" });
  const fromInput = deferral?.fromInput ?? lastInput + 1;
  const since = Math.min(deferral?.since ?? Infinity, tx.now);
  tx.updateSession(agent, { deferral: { fromInput, since, dueAt, groupId } });
}

/** Makes every deferred notice due. */
export function endDeferral(tx: Transaction, agent: Agent): void {
  if (!agent.session.deferral) return;
  recordTimelineEvent(tx, agent, { kind: "deferral-ended" });
  tx.updateSession(agent, { deferral: null });
}
