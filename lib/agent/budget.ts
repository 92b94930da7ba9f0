import { toEpochDay } from "@/lib/db/schema/usage";
import { addDailyUsage } from "@/lib/db/statements";
import type { Limits } from "@/lib/domain/limits";
import type { Pause } from "@/lib/domain/session";
import {
  addUsage,
  usageCountsOf,
  NO_USAGE,
  roundDollars,
  totalTokens,
  type CallUsage,
} from "@/lib/domain/usage";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent, Tree } from "@/lib/store/tree";
import { pluralize } from "@/lib/util/text";

/** Adds a model call to the agent's usage, the tree usage of everyone above it, and the day's. */
export function chargeUsage(tx: Transaction, agent: Agent, call: CallUsage): void {
  const counts = usageCountsOf(call);
  tx.updateSession(agent, { usage: addUsage(agent.session.usage, counts) });
  for (let payer: Agent | undefined = agent; payer; payer = payer.parent) {
    tx.updateSession(payer, { treeUsage: addUsage(payer.session.treeUsage, counts) });
  }
  const { tree } = agent;
  const personId = tree.root.session.ownerId;
  const row = { day: toEpochDay(tx.now), personId, model: call.model, ...counts };
  tx.writeUncached(tree, (batch) => batch.add(addDailyUsage, row));
}

/** Like `chargeUsage`, but the budget grows by the same amount, so the call uses none of it. */
export function chargeOutsideBudget(tx: Transaction, agent: Agent, call: CallUsage): void {
  const { root } = agent.tree;
  chargeUsage(tx, agent, call);
  const budgetFrom = addUsage(root.session.budgetFrom ?? NO_USAGE, usageCountsOf(call));
  tx.updateSession(root, { budgetFrom });
}

/** Why the tree may start no further model call, if it may not. Calls in flight count. */
export function budgetPauseFor(tree: Tree, limits: Limits): Pause | undefined {
  const { treeUsage, budgetFrom } = tree.root.session;
  const before = budgetFrom ?? NO_USAGE;
  if (treeUsage.calls + tree.callsInFlight - before.calls >= limits.budgetCalls) {
    return pauseForLimit(pluralize(limits.budgetCalls, "model call"));
  }
  if (totalTokens(treeUsage) - totalTokens(before) >= limits.budgetTokens) {
    return pauseForLimit(pluralize(limits.budgetTokens, "token"));
  }
  if (roundDollars(treeUsage.knownCost - before.knownCost) >= limits.budgetUsd) {
    return pauseForLimit(
      `$${limits.budgetUsd.toLocaleString("en-US", { maximumFractionDigits: 9 })}`,
    );
  }
  return undefined;
}

export function pauseIfExhausted(tx: Transaction, tree: Tree, limits: Limits): void {
  const budgetPause = budgetPauseFor(tree, limits);
  if (budgetPause) tx.updateSession(tree.root, { budgetPause });
}

/** Only a person may do this, by writing or resuming. */
export function renewBudget(tx: Transaction, { root }: Tree): void {
  tx.updateSession(root, { budgetFrom: root.session.treeUsage, budgetPause: null });
}

function pauseForLimit(allowance: string): Pause {
  const message = `This chat and its children have used their budget of ${allowance}. Nothing is lost: continue, or write a message, to allow as much again.`;
  return { reason: "budget", message };
}
