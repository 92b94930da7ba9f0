import type { TimelineEvent } from "@/lib/db/schema/timeline-events";
import type { AskRecord, Phase } from "@/lib/db/schema/trees";
import { insertTimelineEvent } from "@/lib/db/statements";
import { openAsksOf, pauseOf } from "@/lib/store/status";
import type { SessionPatch, Transaction } from "@/lib/store/transaction";
import type { Agent, Tree } from "@/lib/store/tree";

// Timeline events record what messages do not show. A child that is never delayed writes none.

export function recordTimelineEvent(
  tx: Transaction,
  { session, tree }: Agent,
  what: TimelineEvent,
  seq = session.lastSeq + 1,
): void {
  const row = { rootId: session.rootId, sessionId: session.id, seq, at: tx.now, what };
  tx.writeUncached(tree, (batch) => batch.add(insertTimelineEvent, row));
}

/** Call this before the phase changes. An activation's first wait is stored in its own row instead. */
export function recordPhaseChange(tx: Transaction, agent: Agent, next: Phase): void {
  const { phase } = agent.session;
  if (phase === next || phase === "idle" || agent.activation?.startedAt === null) return;
  if (next === "queued") recordTimelineEvent(tx, agent, whyQueued(agent));
  else if (phase === "queued") recordTimelineEvent(tx, agent, { kind: "resumed" });
}

/** Pauses the tree or lets it go on. Those in the queue keep their phase, but now wait for something else. */
export function setTreePause(
  tx: Transaction,
  tree: Tree,
  pause: Pick<SessionPatch, "budgetPause" | "capPause" | "outagePause">,
): void {
  const before = [...new Set([...tree.unsettled, ...tree.held])]
    .filter(({ session }) => session.phase === "queued")
    .map((agent) => ({ agent, kind: whyQueued(agent).kind }));
  tx.updateSession(tree.root, pause);
  for (const { agent, kind } of before) {
    const why = whyQueued(agent);
    if (why.kind !== kind) recordTimelineEvent(tx, agent, why);
  }
}

function whyQueued(agent: Agent): TimelineEvent {
  const { hold } = agent.session;
  if (pauseOf(agent) || (hold && agent.tree.root.session.outagePause)) return { kind: "paused" };
  return hold ? { kind: "outage", cause: hold.cause } : { kind: "queued" };
}

/** Call this after the asks have changed. */
export function recordAskChanges(tx: Transaction, agent: Agent, openBefore: AskRecord[]): void {
  const before = new Set(openBefore.map(({ callId }) => callId));
  for (const { callId } of openAsksOf(agent)) {
    if (!before.delete(callId)) recordTimelineEvent(tx, agent, { kind: "asked", callId });
  }
  for (const callId of before) recordTimelineEvent(tx, agent, { kind: "answered", callId });
}
