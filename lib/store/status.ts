import type { AskRecord, HoldRecord, InputRow } from "@/lib/db/schema/trees";
import { statusAfter, type Pause, type Status } from "@/lib/domain/session";
import { waitsForRetries } from "./climbs";
import { isChild, type Agent, type ChildAgent, type Tree } from "./tree";
import { awaitsOnlyChildren, runningRowsOf, runningWorkflowsOf } from "./workflows";

const PAUSED_BY_PARENT: Pause = {
  reason: "stopped",
  message: "This child runs in the foreground, so it rests until its parent goes on.",
};

/** Its outcome is decided for good, though it may not be settled yet. */
export function hasEnded({ activation }: ChildAgent): boolean {
  return activation.stopReason !== null;
}

/** A person or an error has stopped the chat's turn. It goes on when a person resumes it. */
export function isStopped({ session }: Agent): boolean {
  return session.stop !== null;
}

/** Either of those: for now, it may start nothing more. */
export function isHalted(agent: Agent): boolean {
  return isChild(agent) ? hasEnded(agent) : isStopped(agent);
}

/** A child holds its parent's turn open only if that parent owns it and hears of its ending. */
export function isForeground({ session, activation }: ChildAgent): boolean {
  const { ownedBy, delivery } = activation;
  return session.execution === "foreground" && ownedBy === "parent" && delivery === "parent";
}

/** It is in the foreground, and so is each child above it. */
export function keepsChatTurnOpen(child: ChildAgent): boolean {
  return isForeground(child) && (!isChild(child.parent) || keepsChatTurnOpen(child.parent));
}

export function openAsksOf({ session }: Agent): AskRecord[] {
  return session.asks.filter(({ answer }) => !answer);
}

export function agentsWithAsks({ root, unsettled }: Tree): Agent[] {
  if (root.session.openAsks === 0) return [];
  return [root, ...unsettled].filter(({ session }) => session.asks.length > 0);
}

/** It can do nothing more until a person answers. */
export function waitsForPerson({ session: { phase, asks } }: Agent): boolean {
  return phase === "parked" && asks.length > 0 && asks.every(({ answer }) => !answer);
}

/** It waits for a person, or for children of whom the same holds. */
export function dependsOnPerson(agent: Agent): boolean {
  if (agent.session.phase !== "parked" || agent.tree.root.session.openAsks === 0) return false;
  if (agent.session.asks.length > 0) return waitsForPerson(agent);
  // A child is idle from the moment that it begins to settle.
  const isAwaited = ({ session }: Agent): boolean => session.phase !== "idle";
  return (
    hasUnsettledChild(agent, isAwaited) &&
    !hasUnsettledChild(agent, (child) => isAwaited(child) && !dependsOnPerson(child))
  );
}

/** It runs in the foreground of an agent that has yielded: was stopped, or has asked a person. */
export function isPausedByParent(child: ChildAgent): boolean {
  const { parent } = child;
  if (!isForeground(child)) return false;
  return (
    openAsksOf(parent).length > 0 ||
    (isChild(parent) ? isPausedByParent(parent) : isStopped(parent))
  );
}

export function pauseOf(agent: Agent): Pause | null {
  if (isHalted(agent)) return agent.session.stop;
  if (isChild(agent) && isPausedByParent(agent)) return PAUSED_BY_PARENT;
  // A step that is already paid for is allowed to finish.
  const { phase, spareCalls } = agent.session;
  if (phase === "running") return null;
  const { capPause, budgetPause, outagePause } = agent.tree.root.session;
  // The rows of a link that 0.1.0 froze have no `capPause` or `outagePause`.
  return capPause?.pause ?? (spareCalls === null ? budgetPause : null) ?? outagePause ?? null;
}

/** Its wait for a model that is down, unless it is paused and so waits for a person instead. */
export function holdOf(agent: Agent): HoldRecord | undefined {
  const { hold, phase } = agent.session;
  return hold && phase === "queued" && !pauseOf(agent) ? hold : undefined;
}

/** Its own hold, or else a descendant's. */
export function holdWithin(agent: Agent): HoldRecord | undefined {
  for (const member of [agent, ...agent.tree.held]) {
    const hold = holdOf(member);
    if (hold && member.runsUnder(agent)) return hold;
  }
  return undefined;
}

/** It takes no step for now, though it is not over. */
export function isPausedOrHeld(agent: Agent): boolean {
  return pauseOf(agent) !== null || agent.session.hold !== null;
}

/** First come, first served. A chat never queues, so it comes before its children. */
export function inQueueOrder(agents: Iterable<Agent>): Agent[] {
  return [...agents].toSorted(
    (a, b) =>
      (a.activation?.queuedAt ?? 0) - (b.activation?.queuedAt ?? 0) ||
      (a.entry?.position ?? 0) - (b.entry?.position ?? 0),
  );
}

export function statusOf(agent: Agent): Status {
  if (pauseOf(agent)) return "paused";
  const { phase, openAsks } = agent.session;
  // A chat also waits on behalf of its descendants, since that is where people answer them.
  if (waitsForPerson(agent) || (openAsks > 0 && phase !== "running")) return "waiting";
  if (!isChild(agent)) return phase === "idle" ? "idle" : "running";
  // An ending shows only once it is settled, which is when its notice is stored.
  const { settledAt, stopReason } = agent.activation;
  if (settledAt === null) return phase === "queued" ? "queued" : "running";
  return statusAfter(stopReason);
}

/** The input is for the agent's next step, and is not a notice that waits for its group. */
export function steers({ session }: Agent, { mode, position, message }: InputRow): boolean {
  const isDeferred = position >= (session.deferral?.fromInput ?? Infinity);
  return mode === "steer" && !(isDeferred && message.notes.delivered);
}

export function isBusy(agent: Agent): boolean {
  if (isAtWork(agent)) return true;
  for (const child of agent.tree.unsettled) {
    if (child.runsUnder(agent) && isAtWork(child)) return true;
  }
  return false;
}

/** One of its runs over rows reads or writes its file. While a run has children, they are its work. */
export function isBetweenRows(agent: Agent): boolean {
  return runningRowsOf(agent).some(
    ({ callId }) =>
      !hasUnsettledChild(
        agent,
        ({ entry, activation }) => entry.callId === callId && activation.delivery === "caller",
      ),
  );
}

function isAtWork(agent: Agent): boolean {
  if (isBetweenRows(agent)) return true;
  const { phase, asks } = agent.session;
  if (phase === "idle" || pauseOf(agent) || waitsForPerson(agent)) return false;
  if (isChild(agent) && waitsForRetries(agent)) return false;
  if (phase !== "parked" || agent.tree.root.session.openAsks === 0) return true;
  // If it only waits for its children, then they say whether work goes on.
  const workflows = runningWorkflowsOf(agent);
  if (workflows.length > 0) return !workflows.every((one) => awaitsOnlyChildren(agent, one));
  const hasInput = asks.length > 0 || agent.inbox.some((input) => steers(agent, input));
  const waits = isChild(agent)
    ? ownsUnsettledChildren(agent)
    : hasUnsettledChild(agent, isForeground);
  return hasInput || !waits;
}

/** It may not finish before these children have settled, or its runs over rows have ended. */
export function ownsUnsettledChildren(agent: Agent): boolean {
  if (runningRowsOf(agent).length > 0) return true;
  return hasUnsettledChild(agent, (child) => child.activation.ownedBy === "parent");
}

export function hasUnsettledChild(agent: Agent, test: (child: ChildAgent) => boolean): boolean {
  for (const child of agent.unsettledChildren) if (test(child)) return true;
  return false;
}
