import type { StoredHappening } from "@/lib/store/schema/moments";
import type { AskRecord, Phase } from "@/lib/store/schema/trees";
import { insertMoment } from "@/lib/store/statements";
import { openAsksOf, pauseOf } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";

// Timeline events record what messages do not show. A child that is never delayed writes none.

export function noteMoment(
  tx: Transaction,
  { session, tree }: Agent,
  what: StoredHappening,
  seq = session.lastSeq + 1,
): void {
  const row = { rootId: session.rootId, sessionId: session.id, seq, at: tx.now, what };
  tx.writeBeside(tree, (batch) => batch.add(insertMoment, row));
}

/** Call this before the phase changes. An activation's first wait is stored in its own row instead. */
export function notePhase(tx: Transaction, agent: Agent, next: Phase): void {
  const { phase } = agent.session;
  if (phase === next || phase === "idle" || agent.activation?.startedAt === null) return;
  if (next === "queued") noteMoment(tx, agent, { kind: pauseOf(agent) ? "paused" : "queued" });
  else if (phase === "queued") noteMoment(tx, agent, { kind: "resumed" });
}

/** Call this after the asks have changed. */
export function noteAsks(tx: Transaction, agent: Agent, openBefore: AskRecord[]): void {
  const before = new Set(openBefore.map(({ callId }) => callId));
  for (const { callId } of openAsksOf(agent)) {
    if (!before.delete(callId)) noteMoment(tx, agent, { kind: "asked", callId });
  }
  for (const callId of before) noteMoment(tx, agent, { kind: "answered", callId });
}
