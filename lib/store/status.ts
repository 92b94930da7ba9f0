import type { Pause, Status } from "@/lib/domain/session";
import type { SessionRow } from "./schema/trees";
import { isChild, type Agent, type ChildAgent } from "./tree";

const HELD: Pause = {
  reason: "stopped",
  message: "This child runs in the foreground, so it rests until its chat is resumed.",
};

/** Its turn was stopped, or its activation has ended: it may start nothing more. */
export function hasEnded(agent: Agent): boolean {
  return isChild(agent) ? agent.activation.stopReason !== null : agent.session.stop !== null;
}

/** A child holds its parent's turn open only if that parent owns it and hears of its ending. */
export function isForeground({ session, activation }: ChildAgent): boolean {
  const { ownedBy, delivery } = activation;
  return session.execution === "foreground" && ownedBy === "parent" && delivery === "parent";
}

/** It runs in the foreground of an agent that has yielded. */
export function isHeld(child: ChildAgent): boolean {
  const { parent } = child;
  return isForeground(child) && (isChild(parent) ? isHeld(parent) : hasEnded(parent));
}

export function pauseOf(agent: Agent): Pause | null {
  if (hasEnded(agent)) return agent.session.stop;
  if (isChild(agent) && isHeld(agent)) return HELD;
  // A step that is already paid for is allowed to finish.
  return agent.session.phase === "running" ? null : agent.tree.root.session.budgetPause;
}

export function statusOf(agent: Agent): Status {
  if (pauseOf(agent)) return "paused";
  const { phase } = agent.session;
  if (!isChild(agent)) return phase === "idle" ? "idle" : "running";
  // An ending shows only once it is settled, which is when its notice is stored.
  const { settledAt, stopReason } = agent.activation;
  if (settledAt === null) return phase === "queued" ? "queued" : "running";
  return stopReason === "completed" || stopReason === "cancelled" ? stopReason : "failed";
}

export function isBusy(agent: Agent): boolean {
  if (isAtWork(agent)) return true;
  for (const child of agent.tree.unsettled) {
    if (child.isWithin(agent) && isAtWork(child)) return true;
  }
  return false;
}

function isAtWork(agent: Agent): boolean {
  return agent.session.phase !== "idle" && !pauseOf(agent);
}

/** It may not finish before these children have settled. */
export function ownsUnsettledChildren(agent: Agent): boolean {
  return hasUnsettledChild(agent, (child) => child.activation.ownedBy === "parent");
}

export function hasUnsettledChild(agent: Agent, test: (child: ChildAgent) => boolean): boolean {
  for (const child of agent.unsettledChildren) if (test(child)) return true;
  return false;
}

/** Whether a chat was paused or let go on between two versions of its row. */
export function pauseDiffers(before: SessionRow, after: SessionRow): boolean {
  return before.stop !== after.stop || before.budgetPause !== after.budgetPause;
}
