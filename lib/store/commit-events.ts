import type { ActivationRow, MessageRow, SessionRow } from "@/lib/db/schema/trees";
import type { DailyUsageRow } from "@/lib/db/schema/usage";
import type { WorkflowRow } from "@/lib/db/schema/workflows";
import type { StopReason } from "@/lib/domain/session";
import { type Agent, type ChildAgent, type Tree, isSettled, type SettledActivation } from "./tree";

/**
 * What a stored batch did, in the order in which it happened. A listener gets the events after the
 * whole batch shows in the cache, so an `agent` can be further on than the event that names it.
 */
export type CommitEvent =
  /** Once for each agent of which anything changed, before the other events about it. */
  | { type: "agent-changed"; agent: Agent }
  | { type: "message-appended"; agent: Agent; row: MessageRow }
  | { type: "turn-started"; agent: Agent }
  | { type: "turn-ended"; agent: Agent; stopReason: StopReason }
  | { type: "activation-opened"; agent: Agent; activation: ActivationRow }
  | { type: "activation-ended"; agent: ChildAgent; activation: ActivationRow }
  | { type: "activation-settled"; agent: ChildAgent; activation: SettledActivation }
  | { type: "workflow-started" | "workflow-ended"; agent: Agent; workflow: WorkflowRow }
  /** What a run over rows is to do has changed, as when it is stopped. */
  | { type: "rows-changed"; agent: Agent; workflow: WorkflowRow }
  /** One model call has been added to the daily usage. */
  | { type: "usage-charged"; row: DailyUsageRow }
  /** The chat's stop, pause or open asks changed, which can change any descendant's status. */
  | { type: "pause-changed"; tree: Tree }
  /** The last process left work unfinished in this tree, and this one has taken it over. */
  | { type: "tree-recovered"; tree: Tree; unfinished: Agent[] }
  | { type: "tree-deleted"; tree: Tree };

export type CommitEventOf<Type extends CommitEvent["type"]> = CommitEvent & { type: Type };

/** A child's row yields no events of its own: its activation's say what happened. */
export function sessionEvents(agent: Agent, before: SessionRow, after: SessionRow): CommitEvent[] {
  const events: CommitEvent[] = [];
  if (agent.parent) return events;
  if (before.phase === "idle" && after.phase !== "idle") {
    events.push({ type: "turn-started", agent });
  }
  if (before.phase !== "idle" && after.phase === "idle") {
    events.push({ type: "turn-ended", agent, stopReason: turnStopReason(after) });
  }
  const pauseChanged =
    before.stop !== after.stop ||
    before.budgetPause !== after.budgetPause ||
    before.capPause !== after.capPause ||
    before.outagePause !== after.outagePause ||
    before.openAsks !== after.openAsks;
  if (pauseChanged) events.push({ type: "pause-changed", tree: agent.tree });
  return events;
}

export function activationEvents(
  agent: ChildAgent,
  before: ActivationRow,
  activation: ActivationRow,
): CommitEvent[] {
  const events: CommitEvent[] = [];
  if (before.stopReason === null && activation.stopReason !== null) {
    events.push({ type: "activation-ended", agent, activation });
  }
  if (!isSettled(before) && isSettled(activation)) {
    events.push({ type: "activation-settled", agent, activation });
  }
  return events;
}

export function workflowEvents(
  agent: Agent,
  before: WorkflowRow | undefined,
  workflow: WorkflowRow,
): CommitEvent[] {
  if (before?.status === workflow.status)
    return before.rowsState === workflow.rowsState
      ? []
      : [{ type: "rows-changed", agent, workflow }];
  const type = workflow.status === "running" ? "workflow-started" : "workflow-ended";
  return [{ type, agent, workflow }];
}

function turnStopReason({ stop }: SessionRow): StopReason {
  if (!stop) return "completed";
  return stop.reason === "error" ? "error" : "cancelled";
}
