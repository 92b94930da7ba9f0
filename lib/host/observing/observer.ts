import type { CallObserver } from "@/lib/agent/call-observer";
import type { Clock } from "@/lib/domain/clock";
import type { StopReason } from "@/lib/domain/session";
import type { MessageRow } from "@/lib/store/schema/trees";
import type { Agent } from "@/lib/store/tree";
import type { Writer } from "@/lib/store/writer";

/** A chat's turn or a child's activation. */
export interface Work {
  agent: Agent;
  /** Undefined for a chat. */
  activationId: string | undefined;
  startedAt: number;
}

/** Receives engine events for logs and traces. It passes on ids, never content. */
export interface Observer {
  began?(work: Work): void;
  stored?(agent: Agent, row: MessageRow): void;
  attempted: CallObserver;
  ended(work: Work, ending: { stopReason: StopReason; at: number }): void;
}

/** Listens to commits, so that observers hear only of work that has been stored. */
export function tellObservers(observers: Observer[], writer: Writer, clock: Clock): void {
  const underWay = new WeakMap<Agent, Work>();

  function begin(agent: Agent): void {
    const work = { agent, activationId: agent.activation?.id, startedAt: clock.now() };
    underWay.set(agent, work);
    for (const observer of observers) observer.began?.(work);
  }

  function endIfOver(agent: Agent): void {
    const work = underWay.get(agent);
    const stopReason = work && endingOf(agent, work.activationId);
    if (!stopReason) return;
    underWay.delete(agent);
    for (const observer of observers) observer.ended(work, { stopReason, at: clock.now() });
  }

  writer.onCommit((changes) => {
    for (const [agent, appended] of changes) {
      for (const row of appended) for (const observer of observers) observer.stored?.(agent, row);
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
