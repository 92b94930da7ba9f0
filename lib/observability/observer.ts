import type { CallObserver } from "@/lib/agent/model/call-observer";
import type { MessageRow } from "@/lib/db/schema/trees";
import type { StopReason } from "@/lib/domain/session";
import type { Agent } from "@/lib/store/tree";
import type { Writer } from "@/lib/store/writer";
import type { Clock } from "@/lib/util/clock";

/** A chat's turn or a child's activation. */
export interface ObservedRun {
  agent: Agent;
  /** Undefined for a chat. */
  activationId: string | undefined;
  startedAt: number;
}

/** Receives engine events for logs and traces. It passes on ids, never content. */
export interface Observer {
  onStart?(run: ObservedRun): void;
  onMessage?(agent: Agent, row: MessageRow): void;
  onModelAttempt: CallObserver;
  onEnd(run: ObservedRun, ending: { stopReason: StopReason; at: number }): void;
}

/** Listens to commits, so that observers hear only of work that has been stored. */
export function attachObservers(observers: Observer[], writer: Writer, clock: Clock): void {
  const underWay = new WeakMap<Agent, ObservedRun>();

  function begin(agent: Agent): void {
    const run = { agent, activationId: agent.activation?.id, startedAt: clock.now() };
    underWay.set(agent, run);
    for (const observer of observers) observer.onStart?.(run);
  }

  function endIfOver(agent: Agent): void {
    const run = underWay.get(agent);
    const stopReason = run && endingOf(agent, run.activationId);
    if (!stopReason) return;
    underWay.delete(agent);
    for (const observer of observers) observer.onEnd(run, { stopReason, at: clock.now() });
  }

  writer.onCommit((changes) => {
    for (const [agent, appended] of changes) {
      for (const row of appended)
        for (const observer of observers) observer.onMessage?.(agent, row);
      if (agent.tree.deleted) agent.tree.agents.forEach(endIfOver);
      else endIfOver(agent);
      if (!underWay.has(agent) && !endingOf(agent, agent.activation?.id)) begin(agent);
    }
  });
}

/** Null while the work goes on. */
function endingOf({ session, tree }: Agent, activationId: string | undefined): StopReason | null {
  if (tree.deleted) return "cancelled";
  const activation = activationId && tree.activations.get(activationId);
  if (activation) return activation.settledAt === null ? null : activation.stopReason;
  if (session.stop) return session.stop.reason === "error" ? "error" : "cancelled";
  return session.phase === "idle" ? "completed" : null;
}
