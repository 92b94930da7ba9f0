import type { HoldRecord } from "@/lib/db/schema/trees";
import { MAX_HOLD_MS, MAX_TRIES_WITHOUT_ANSWER } from "@/lib/domain/limits";
import { holdOf, inQueueOrder, isHalted } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent, Tree } from "@/lib/store/tree";
import { pluralize } from "@/lib/util/text";
import { markUnread } from "./chat/unread";
import { recordTimelineEvent, setTreePause } from "./timeline-events";

// An agent whose model is down has a hold. Its tree is paused only while some agent in it has one.

/** Stores or renews the hold, and pauses the tree if more waiting is unlikely to help. */
export function holdAgent(
  tx: Transaction,
  agent: Agent,
  hold: HoldRecord,
  hasNeverAnswered = false,
): void {
  if (isHalted(agent)) return;
  tx.updateSession(agent, { hold });
  const { tree } = agent;
  const why = whyStopWaiting(hold, hasNeverAnswered);
  if (!why || tree.root.session.outagePause) return;
  const message = `${why} Nothing is lost. ${hold.cause}`;
  setTreePause(tx, tree, { outagePause: { reason: "outage", message } });
  markUnread(tx, tree.root, tree.root.id);
}

/** The agent joins the queue again, or is about to end. */
export function releaseHold(tx: Transaction, agent: Agent): void {
  if (!agent.session.hold) return;
  if (holdOf(agent)) recordTimelineEvent(tx, agent, { kind: "queued" });
  tx.updateSession(agent, { hold: null });
  const { tree } = agent;
  if (tree.root.session.outagePause && tree.held.size === 0) {
    setTreePause(tx, tree, { outagePause: null });
  }
}

/** Has the agent try its model again, and with it the whole tree if an outage has paused that. */
export function tryModelAgain(tx: Transaction, agent: Agent): void {
  const { tree } = agent;
  const agents = tree.root.session.outagePause ? agentsWithHolds(tree) : [agent];
  for (const held of agents) releaseHold(tx, held);
}

export function agentsWithHolds({ held }: Tree): Agent[] {
  return inQueueOrder(held);
}

function whyStopWaiting(hold: HoldRecord, hasNeverAnswered: boolean): string | undefined {
  const { model, needsPerson, tries, since, triedAt, nextTryAt } = hold;
  if (needsPerson) return `The model ${model} cannot be used.`;
  if (nextTryAt - triedAt > MAX_HOLD_MS) {
    const minutes = pluralize(Math.ceil((nextTryAt - triedAt) / 60_000), "minute");
    return `The model ${model} asks for a wait of ${minutes}.`;
  }
  if (triedAt - since >= MAX_HOLD_MS) return `The model ${model} has been down for an hour.`;
  if (hasNeverAnswered && tries >= MAX_TRIES_WITHOUT_ANSWER) {
    return `The model ${model} was tried ${tries} times, and has never answered.`;
  }
  return undefined;
}
