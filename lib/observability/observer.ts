import type { CallObserver } from "@/lib/agent/model/call-observer";
import type { MessageRow } from "@/lib/db/schema/trees";
import type { StopReason } from "@/lib/domain/session";
import type { CommitEvent } from "@/lib/store/commit-events";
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

  function start(agent: Agent, activationId?: string): void {
    const run = { agent, activationId, startedAt: clock.now() };
    underWay.set(agent, run);
    for (const observer of observers) observer.onStart?.(run);
  }

  function end(agent: Agent, stopReason: StopReason): void {
    const run = underWay.get(agent);
    if (!run) return;
    underWay.delete(agent);
    for (const observer of observers) observer.onEnd(run, { stopReason, at: clock.now() });
  }

  function observe(event: CommitEvent): void {
    switch (event.type) {
      case "turn-started":
        return start(event.agent);
      case "turn-ended":
        return end(event.agent, event.stopReason);
      case "activation-opened":
        return start(event.agent, event.activation.id);
      case "activation-settled":
        return end(event.agent, event.activation.stopReason);
      case "message-appended":
        return observers.forEach((observer) => observer.onMessage?.(event.agent, event.row));
      case "tree-recovered":
        return event.unfinished.forEach((agent) => start(agent, agent.activation?.id));
      case "tree-deleted":
        return event.tree.agents.forEach((agent) => end(agent, "cancelled"));
      default:
    }
  }

  writer.onCommit((events) => events.forEach(observe));
}
