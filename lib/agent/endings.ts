import type { RowsRunRow } from "@/lib/db/schema/workflows";
import type { Pause, StopReason } from "@/lib/domain/session";
import type { ShownFile } from "@/lib/domain/shown-files";
import type { WorkflowEnding } from "@/lib/domain/workflows";
import { climbingBeneath } from "@/lib/store/climbs";
import { hasEnded } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { isChild, type Agent, type ChildAgent } from "@/lib/store/tree";
import {
  runningRowsOf,
  runningWorkflowsOf,
  unsettledWorkflowChildren,
  workflowOf,
} from "@/lib/store/workflows";
import { setAsks } from "./asks";
import { markUnread } from "./chat/unread";
import { endDeferral } from "./deferrals";
import { releaseHold } from "./holds";
import { updateRowsState } from "./rows-runs";
import { spillLongOutput } from "./tool-calls/long-output";
import { stopTurn } from "./turns";
import { answerIdOf, replayNotice } from "./workflow-answer";

// The first of these to commit decides an activation's outcome; later ones change nothing.

/** Makes the arguments of the call in row `seq` the result. The activation takes no more input. */
export function captureResult(
  tx: Transaction,
  child: ChildAgent,
  seq: number,
  callId: string,
  files?: ShownFile[],
): void {
  const result = { resultSeq: seq, resultCallId: callId, resultFiles: files ?? null };
  tx.updateActivation(child, { stopReason: "completed", ...result });
}

/** Ends an activation without a result, and cancels everything that it owns. */
export function endWithoutResult(
  tx: Transaction,
  child: ChildAgent,
  stopReason: Exclude<StopReason, "completed">,
  error: string,
): void {
  if (hasEnded(child)) return;
  releaseHold(tx, child);
  endDeferral(tx, child);
  tx.updateActivation(child, { stopReason, error });
  if (stopReason === "cancelled") endClimbs(tx, child);
  tx.updateSession(child, { haltedSeq: child.session.lastSeq });
  setAsks(tx, child, []);
  const cause = stopReason === "cancelled" ? error : "Cancelled because its parent failed.";
  cancelWorkflows(tx, child, cause);
  for (const run of runningRowsOf(child)) stopRowsRun(tx, child, run, cause);
  for (const owned of child.unsettledChildren) {
    if (owned.activation.ownedBy === "parent") endWithoutResult(tx, owned, "cancelled", cause);
  }
}

/**
 * Cancels the agent, if it is a child, and all its descendants, whoever owns them. Trials among
 * those are people's, so an agent spares them.
 */
export function cancelSubtree(
  tx: Transaction,
  agent: Agent,
  byWhom: string,
  { sparesTrials = false } = {},
): void {
  for (const run of runningRowsOf(agent)) stopRowsRun(tx, agent, run, byWhom);
  for (const child of agent.tree.unsettled) {
    const isReached = sparesTrials ? child.isWithin(agent) : child.runsUnder(agent);
    if (isReached) endWithoutResult(tx, child, "cancelled", byWhom);
  }
}

/** A child's failure goes to its recipient. A chat's stops the turn, and waits for a person. */
export function failAgent(
  tx: Transaction,
  agent: Agent,
  stopReason: Exclude<StopReason, "completed" | "cancelled">,
  message: string,
): void {
  if (isChild(agent)) return endWithoutResult(tx, agent, stopReason, message);
  markUnread(tx, agent, agent.id);
  stopChat(tx, agent, { reason: "error", message });
}

/** Its background children and runs over rows go on, but its scripts are calls of the turn, and end with it. */
export function stopChat(tx: Transaction, chat: Agent, stop: Pause): void {
  stopTurn(tx, chat, stop);
  cancelWorkflows(tx, chat, stop.message);
}

/** Stores the workflow's answer. The call that began it reads that, and a replay's is a notice. */
export function endWorkflow(
  tx: Transaction,
  agent: Agent,
  callId: string,
  status: WorkflowEnding,
  text: string,
  cleanupError?: string,
): void {
  const workflow = workflowOf(agent, callId);
  if (workflow?.status !== "running") return;
  const answer = { ...spillLongOutput(tx, agent, answerIdOf(workflow), text), cleanupError };
  tx.putWorkflow(agent, { ...workflow, status, answer });
  if (workflow.replays > 0) tx.acceptInput(agent, replayNotice(workflow, status, answer), "steer");
}

/** The run starts no more rows. It ends once it has written what was done. */
export function stopRowsRun(tx: Transaction, agent: Agent, run: RowsRunRow, reason: string): void {
  const { stop = { status: "cancelled", reason } } = run.rowsState;
  updateRowsState(tx, agent, run, { limit: 0, stop });
  for (const child of agent.unsettledChildren) {
    if (child.entry.callId === run.callId && child.activation.delivery === "caller")
      endWithoutResult(tx, child, "cancelled", reason);
  }
}

export function cancelWorkflowChildren(
  tx: Transaction,
  agent: Agent,
  callId: string,
  why: string,
): void {
  for (const child of unsettledWorkflowChildren(agent, callId))
    endWithoutResult(tx, child, "cancelled", why);
}

/** Whoever cancels a child does not want an earlier Retry to reopen it, or anything for its sake. */
export function endClimbs(tx: Transaction, child: ChildAgent): void {
  if (child.activation.retryId) tx.updateActivation(child, { retryId: null });
  if (child.children.length === 0) return;
  for (const activation of climbingBeneath(child)) tx.endClimb(child.tree, activation);
}

function cancelWorkflows(tx: Transaction, agent: Agent, why: string): void {
  for (const { callId } of runningWorkflowsOf(agent)) {
    endWorkflow(tx, agent, callId, "cancelled", why);
    cancelWorkflowChildren(tx, agent, callId, why);
  }
}
