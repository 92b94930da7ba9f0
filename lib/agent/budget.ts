import type { Limits } from "@/lib/domain/limits";
import type { Pause } from "@/lib/domain/session";
import { countOf } from "@/lib/domain/text";
import {
  addUsage,
  countsOf,
  NO_USAGE,
  roundDollars,
  tokensOf,
  type CallUsage,
} from "@/lib/domain/usage";
import { dayOf } from "@/lib/store/schema/usage";
import { addDailyUsage } from "@/lib/store/statements";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent, Tree } from "@/lib/store/tree";

/** Adds a model call to the agent's usage, the tree usage of everyone above it, and the day's. */
export function charge(tx: Transaction, agent: Agent, call: CallUsage): void {
  const counts = countsOf(call);
  tx.updateSession(agent, { usage: addUsage(agent.session.usage, counts) });
  for (let payer: Agent | undefined = agent; payer; payer = payer.parent) {
    tx.updateSession(payer, { treeUsage: addUsage(payer.session.treeUsage, counts) });
  }
  const { tree } = agent;
  const personId = tree.root.session.ownerId;
  const row = { day: dayOf(tx.now), personId, model: call.model, ...counts };
  tx.writeBeside(tree, (batch) => batch.add(addDailyUsage, row));
}

/** Like `chargeUsage`, but the budget grows by the same amount, so the call uses none of it. */
export function chargeBesideBudget(tx: Transaction, agent: Agent, call: CallUsage): void {
  const { root } = agent.tree;
  charge(tx, agent, call);
  const budgetFrom = addUsage(root.session.budgetFrom ?? NO_USAGE, countsOf(call));
  tx.updateSession(root, { budgetFrom });
}

/** Why the tree may start no further model call, if it may not. Calls in flight count. */
export function exhaustion(tree: Tree, limits: Limits): Pause | undefined {
  const { treeUsage, budgetFrom } = tree.root.session;
  const before = budgetFrom ?? NO_USAGE;
  if (treeUsage.calls + tree.callsInFlight - before.calls >= limits.budgetCalls) {
    return spent(countOf(limits.budgetCalls, "model call"));
  }
  if (tokensOf(treeUsage) - tokensOf(before) >= limits.budgetTokens) {
    return spent(countOf(limits.budgetTokens, "token"));
  }
  if (roundDollars(treeUsage.knownCost - before.knownCost) >= limits.budgetUsd) {
    return spent(`$${limits.budgetUsd.toLocaleString("en-US", { maximumFractionDigits: 9 })}`);
  }
  return undefined;
}

export function pauseIfExhausted(tx: Transaction, tree: Tree, limits: Limits): void {
  const budgetPause = exhaustion(tree, limits);
  if (budgetPause) tx.updateSession(tree.root, { budgetPause });
}

/** Only a person may do this, by writing or resuming. */
export function renewBudget(tx: Transaction, { root }: Tree): void {
  tx.updateSession(root, { budgetFrom: root.session.treeUsage, budgetPause: null });
}

function spent(allowance: string): Pause {
  const message = `This chat and its children have used their budget of ${allowance}. Nothing is lost: continue, or write a message, to allow as much again.`;
  return { reason: "budget", message };
}
