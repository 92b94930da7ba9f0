// An activation that has a `retryId` is part of a climb: its outcome has yet to be passed upwards.
import type { ActivationRow } from "@/lib/db/schema/trees";
import { getOrCreate } from "@/lib/util/maps";
import { waitsInSequence } from "./sequences";
import { isChild, isSettled, type Agent, type ChildAgent, type Tree } from "./tree";
import { runningWorkflowsOf, startingWorkflowOf, workflowActivations } from "./workflows";

/** Outcomes of one Retry that their recipient can now be given. */
export interface ClimbStep {
  retryId: string;
  recipient: Agent;
  outcomes: ActivationRow[];
}

/** It was retried together with descendants, and starts once their outcomes have reached it. */
export function waitsForRetries(child: ChildAgent): boolean {
  const { openedBy, startedAt, retryId } = child.activation;
  if (openedBy !== "climb" || startedAt !== null || !retryId) return false;
  return climbingBeneath(child).some((activation) => activation.retryId === retryId);
}

export function climbingBeneath(agent: Agent): ActivationRow[] {
  const { tree } = agent;
  return [...tree.climbing.values()].filter(({ parentId }) => tree.agent(parentId).isWithin(agent));
}

/** A script hears of a child's first run as it ends. Only a replay can tell it of a later one. */
export function needsReplay({ delivery, number }: ActivationRow): boolean {
  return delivery === "caller" && number > 1;
}

/** Whether a retry's outcome takes the place of the one that its workflow has. No result is lost. */
export function replacesOutcome(
  retry: ActivationRow,
  standing: ActivationRow | undefined,
): boolean {
  if (!needsReplay(retry) || !isSettled(retry) || retry.stopReason === "cancelled") return false;
  return retry.stopReason === "completed" || standing?.stopReason !== "completed";
}

/** The steps that can be taken now. `between` names an agent that is between two steps of its own. */
export function dueClimbSteps(tree: Tree, between?: Agent): ClimbStep[] {
  const byRetry = new Map<string, ActivationRow[]>();
  for (const activation of tree.climbing.values()) {
    if (activation.retryId) getOrCreate(byRetry, activation.retryId, () => []).push(activation);
  }
  return [...byRetry]
    .filter(([, members]) => !members.some((member) => isRetryAtWork(tree, member)))
    .flatMap(([retryId, members]) => lowestSteps(tree, retryId, members))
    .flatMap((step) => {
      if (runningWorkflowsOf(step.recipient).length > 0) return [];
      if (isAtRest(step)) return step;
      // An agent that is at work reads its notices by itself.
      const outcomes = step.recipient === between ? step.outcomes.filter(needsReplay) : [];
      return outcomes.length > 0 ? { ...step, outcomes } : [];
    });
}

function isRetryAtWork(tree: Tree, activation: ActivationRow): boolean {
  const { openedBy } = activation;
  if (!openedBy || openedBy === "climb" || isSettled(activation)) return false;
  const child = tree.agent(activation.childId);
  // The sibling before it may itself be waiting for this climb.
  return isChild(child) && !waitsInSequence(child);
}

/** Leaves out each recipient to whom more is still on its way, so that it gets everything at once. */
function lowestSteps(tree: Tree, retryId: string, members: ActivationRow[]): ClimbStep[] {
  const arrived = new Map<Agent, ActivationRow[]>();
  const expecting = new Set<Agent>();
  for (const member of members) {
    const recipient = tree.agent(member.parentId);
    if (isSettled(member)) getOrCreate(arrived, recipient, () => []).push(member);
    else expecting.add(recipient);
    for (let above = recipient.parent; above; above = above.parent) expecting.add(above);
  }
  return [...arrived]
    .filter(([recipient]) => !expecting.has(recipient))
    .map(([recipient, outcomes]) => ({ retryId, recipient, outcomes }));
}

function isAtRest({ recipient, retryId }: ClimbStep): boolean {
  const { activation, session, tree } = recipient;
  // After Stop all, nothing may start until a person resumes the chat.
  if (session.phase === "idle") return tree.root.session.stop === null;
  return activation?.retryId === retryId && activation.startedAt === null && !activation.stopReason;
}

/**
 * If the agent works for a workflow whose children have been retried, when the workflow's last
 * child before that ended. People may have changed its files since.
 */
export function retriedWorkflowEndedAt(agent: Agent): number | undefined {
  if (!isChild(agent)) return undefined;
  const workflow = startingWorkflowOf(agent);
  // A row's first run follows no earlier one.
  const isFirst = workflow?.rowsJob && agent.activation.number === 1;
  const runs = workflow && !isFirst ? workflowActivations(agent.parent, workflow.callId) : [];
  const retriedAt = Math.min(...runs.filter(needsReplay).map(({ createdAt }) => createdAt));
  if (retriedAt === Infinity) return retriedWorkflowEndedAt(agent.parent);
  const endings = runs.filter(isSettled).map(({ settledAt }) => settledAt);
  return Math.max(...endings.filter((at) => at <= retriedAt));
}
