import { pauseIfExhausted, renewUnlessSpent } from "@/lib/agent/budget";
import { guidanceMessage } from "@/lib/agent/conversation";
import type { Operation } from "@/lib/agent/operation";
import { reopenRowsRun } from "@/lib/agent/rows-runs";
import { recordTimelineEvent } from "@/lib/agent/timeline-events";
import { wakeChat } from "@/lib/agent/turns";
import type { ActivationRow } from "@/lib/db/schema/trees";
import type { Limits } from "@/lib/domain/limits";
import { quote } from "@/lib/domain/quoting";
import type { OpenedBy } from "@/lib/domain/session";
import { emptyWorkflowProgress } from "@/lib/domain/workflows";
import { dueClimbSteps, needsReplay, type ClimbStep } from "@/lib/store/climbs";
import { isHalted } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { isChild, type Agent, type ChildAgent, type Tree } from "@/lib/store/tree";
import {
  isRowsRun,
  rowsRunOf,
  runningRowsOf,
  runningWorkflowsOf,
  startingWorkflowOf,
} from "@/lib/store/workflows";
import { required } from "@/lib/util/assert";
import { openActivation } from "./creation";

const REOPENED =
  "A person has retried work beneath you since your last run ended, and the notices here say how it went. Take them into account, and call `final_output` with your complete result, which replaces any that you gave before. Files may have changed since then, so read one before you overwrite it.";

const ONCE_MORE =
  "A person has asked you to do your task again. Work it out afresh, and finish by calling `final_output` with your complete result, which replaces any that you gave before.";

/** Begins one Retry action, and returns the id that its runs share. */
export function beginRetry(tx: Transaction, tree: Tree, limits: Limits): string {
  pauseIfExhausted(tx, tree, limits);
  renewUnlessSpent(tx, tree);
  return tx.newId();
}

/**
 * One Retry action. It repeats the `latest` run of children that have failed or been cancelled, or
 * the first `task` of children that have ended in any way.
 */
export function retryChildren(
  tx: Transaction,
  children: ChildAgent[],
  limits: Limits,
  what: "latest" | "task" = "latest",
): void {
  if (!children[0]) return;
  const retryId = beginRetry(tx, children[0].tree, limits);
  const ancestors = new Set<Agent>();
  for (const { parent } of children) {
    for (let above: Agent | undefined = parent; above; above = above.parent) ancestors.add(above);
  }
  for (const child of children) {
    const text =
      child.activation.stopReason === "completed"
        ? ONCE_MORE
        : `Your last run ended without a result: ${quote(child.activation.error)}. A person has asked you to try again. Carry on with the task, and finish by calling \`final_output\`.`;
    // Once its task is done, what failed was a later request, which no script is waiting for.
    const isTaskDone = what === "latest" && firstActivationOf(child).stopReason === "completed";
    const repeated = isTaskDone ? child.activation : firstActivationOf(child);
    const schema = startingWorkflowOf(child) ? repeated.schema : child.activation.schema;
    const openedBy = ancestors.has(child) ? "climb" : "retry";
    runAgain(tx, child, text, { openedBy, retryId, schema, delivery: repeated.delivery });
  }
}

/** Follows the settling of a child, in the same commit, so that no crash can come between them. */
export function climbFrom(tx: Transaction, child: ChildAgent): void {
  const { tree } = child;
  if (tree.climbing.size === 0) return;
  const unread = new Set(child.inbox.map(({ message }) => message.notes.delivered?.activationId));
  const heard = [...tree.climbing.values()].filter(
    (one) =>
      one.parentId === child.id &&
      one.settledAt !== null &&
      !needsReplay(one) &&
      !unread.has(one.id),
  );
  passUp(tx, child, heard);
  if (child.activation.retryId && !hasFurtherToClimb(child))
    tx.updateActivation(child, { retryId: null });
  climb(tx, tree);
}

/**
 * Takes the steps of a climb that no settlement could: those that waited for a stopped chat, and
 * the replay of a workflow whose agent was at work. The agent then waits for that replay.
 */
export const climbs: Operation = {
  plan(agent) {
    if (runningWorkflowsOf(agent).length > 0) return "park";
    if (isChild(agent) && runningRowsOf(agent).some(({ replays }) => replays > 0)) return "park";
    if (isChild(agent) && agent.workflows.length === 0) return undefined;
    if (dueClimbSteps(agent.tree, agent).length === 0) return undefined;
    return (step) =>
      step.commit((tx) => {
        if (!isHalted(agent)) climb(tx, agent.tree, agent);
      });
  },
};

function climb(tx: Transaction, tree: Tree, between?: Agent): void {
  const reached = new Set<Agent>();
  for (const step of dueClimbSteps(tree, between)) {
    // Its step of another Retry is taken once it has dealt with this one.
    if (!reached.has(step.recipient)) take(tx, step);
    reached.add(step.recipient);
  }
}

function take(tx: Transaction, { retryId, recipient, outcomes }: ClimbStep): void {
  if (isChild(recipient) && recipient.session.phase === "idle") {
    const { schema, delivery } = firstActivationOf(recipient);
    runAgain(tx, recipient, REOPENED, { openedBy: "climb", retryId, schema, delivery });
  }
  wakeChat(tx, recipient);
  const callIds = new Set(
    outcomes.filter(needsReplay).map(({ childId }) => recipient.tree.agent(childId).entry?.callId),
  );
  for (const workflow of recipient.workflows.filter(({ callId }) => callIds.has(callId))) {
    const afresh = { status: "running", progress: emptyWorkflowProgress(), answer: null } as const;
    if (isRowsRun(workflow)) reopenRowsRun(tx, recipient, workflow);
    else tx.putWorkflow(recipient, { ...workflow, ...afresh, replays: workflow.replays + 1 });
    recordTimelineEvent(tx, recipient, { kind: "replayed" });
  }
  passUp(tx, recipient, outcomes);
}

/** From here on, the recipient's own outcome carries these upwards. */
function passUp(tx: Transaction, recipient: Agent, outcomes: ActivationRow[]): void {
  for (const outcome of outcomes) {
    if (isChild(recipient) && !recipient.activation.retryId)
      tx.updateActivation(recipient, { retryId: outcome.retryId });
    tx.endClimb(recipient.tree, outcome);
  }
}

/** A chat is woken by a notice itself, and a caller outside Skein fetches the outcome. */
function hasFurtherToClimb(child: ChildAgent): boolean {
  const { activation, parent, session } = child;
  if (session.trial) return false;
  if (activation.delivery === "parent") return !activation.quiet && isChild(parent);
  // A chat's run over rows was reopened when this retry began.
  if (!isChild(parent) && rowsRunOf(parent, child.entry.callId)) return false;
  return needsReplay(activation) || (startingWorkflowOf(child) !== undefined && isChild(parent));
}

interface RerunTerms extends Pick<ActivationRow, "schema" | "delivery"> {
  openedBy: OpenedBy;
  retryId: string;
}

function runAgain(tx: Transaction, child: ChildAgent, guidance: string, terms: RerunTerms): void {
  tx.acceptInput(child, guidanceMessage(guidance), "steer");
  openRerun(tx, child, terms);
}

/** Its parent did not ask for this run, and so does not wait for it. */
export function openRerun(tx: Transaction, child: ChildAgent, terms: RerunTerms): void {
  const isForScript = terms.delivery === "caller" && startingWorkflowOf(child) !== undefined;
  const quiet = !isForScript && firstActivationOf(child).delivery === "caller";
  // A parent that is a child does not wait for this run, and must not finish with notices deferred.
  const isInGroup = !isChild(child.parent) && !isForScript && !quiet;
  openActivation(tx, child, {
    ...terms,
    key: null,
    ownedBy: "root",
    delivery: isForScript ? "caller" : "parent",
    quiet,
    group: isInGroup
      ? { id: terms.retryId, wake: firstActivationOf(child).group?.wake, timeouts: 0 }
      : null,
  });
}

export function firstActivationOf(child: ChildAgent): ActivationRow {
  return required(child.firstActivation, "a child is made with an activation");
}
