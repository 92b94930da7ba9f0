import { toEpochDay } from "@/lib/db/schema/usage";
import { SPARE_CALLS, type Limits } from "@/lib/domain/limits";
import type { BudgetMeasure } from "@/lib/domain/rows";
import type { Pause } from "@/lib/domain/session";
import {
  addUsage,
  formatLimitDollars,
  usageCountsOf,
  NO_USAGE,
  roundDollars,
  totalTokens,
  USAGE_COUNTS,
  type CallUsage,
  type Usage,
} from "@/lib/domain/usage";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent, Tree } from "@/lib/store/tree";
import { Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { setTreePause } from "./timeline-events";

/** Adds a model call to the agent's usage, the tree usage of everyone above it, and the day's. */
export function chargeUsage(tx: Transaction, agent: Agent, call: CallUsage): void {
  const counts = usageCountsOf(call);
  const { tree } = agent;
  const personId = tree.root.session.ownerId;
  tx.addDailyUsage({ day: toEpochDay(tx.now), personId, model: call.model, ...counts });
  // A call that was cut off by deleting its chat still counts towards the caps.
  if (tree.deleted) return;
  tx.updateSession(agent, { usage: addUsage(agent.session.usage, counts) });
  const { spareCalls } = agent.session;
  if (spareCalls) tx.updateSession(agent, { spareCalls: spareCalls - counts.calls });
  for (let payer: Agent | undefined = agent; payer; payer = payer.parent) {
    tx.updateSession(payer, { treeUsage: addUsage(payer.session.treeUsage, counts) });
  }
}

/** Like `chargeUsage`, but the budget grows by the same amount, so the call uses none of it. */
export function chargeOutsideBudget(tx: Transaction, agent: Agent, call: CallUsage): void {
  const { root } = agent.tree;
  chargeUsage(tx, agent, call);
  if (agent.tree.deleted) return;
  const budgetFrom = addUsage(root.session.budgetFrom ?? NO_USAGE, usageCountsOf(call));
  tx.updateSession(root, { budgetFrom });
}

/** Calls in flight count as made. */
export function budgetLeft(tree: Tree, limits: Limits): Record<BudgetMeasure, number> {
  const { treeUsage, budgetFrom } = tree.root.session;
  const before = budgetFrom ?? NO_USAGE;
  return {
    calls: limits.budgetCalls - (treeUsage.calls + tree.callsInFlight - before.calls),
    tokens: limits.budgetTokens - (totalTokens(treeUsage) - totalTokens(before)),
    usd: limits.budgetUsd - roundDollars(treeUsage.knownCost - before.knownCost),
  };
}

/** Why the tree may start no further model call, if it may not. */
export function budgetPauseFor(tree: Tree, limits: Limits): Pause | undefined {
  const { calls, tokens, usd } = budgetLeft(tree, limits);
  if (calls <= 0) return pauseForLimit(pluralize(limits.budgetCalls, "model call"));
  if (tokens <= 0) return pauseForLimit(pluralize(limits.budgetTokens, "token"));
  if (usd <= 0) return pauseForLimit(formatLimitDollars(limits.budgetUsd));
  return undefined;
}

export function pauseIfExhausted(tx: Transaction, tree: Tree, limits: Limits): void {
  const budgetPause = budgetPauseFor(tree, limits);
  if (budgetPause) setTreePause(tx, tree, { budgetPause });
}

/** Only a person may do this, by choosing Continue. */
export function renewBudget(tx: Transaction, tree: Tree): void {
  raiseBudget(tx, tree, NO_USAGE);
}

/** Renews the budget with `more` on top. It takes back no earlier raise, and does not add to one. */
export function raiseBudget(tx: Transaction, tree: Tree, more: Usage): void {
  const { treeUsage, budgetFrom, budgetPause } = tree.root.session;
  if (budgetPause) setTreePause(tx, tree, { budgetPause: null });
  const raised = combine(Math.max, addUsage(treeUsage, more), budgetFrom ?? NO_USAGE);
  tx.updateSession(tree.root, { budgetFrom: raised, spareCalls: null });
}

/** What is left of a raise was meant for work that has ended, and for no other. */
export function withdrawRaise(tx: Transaction, { root }: Tree): void {
  const { treeUsage, budgetFrom } = root.session;
  if (budgetFrom) tx.updateSession(root, { budgetFrom: combine(Math.min, budgetFrom, treeUsage) });
}

function combine(choose: (a: number, b: number) => number, a: Usage, b: Usage): Usage {
  const chosen = { ...a };
  for (const count of USAGE_COUNTS) chosen[count] = choose(a[count], b[count]);
  return chosen;
}

/** What anything else that a person asks for does to the budget. */
export function renewUnlessSpent(tx: Transaction, tree: Tree): void {
  if (!tree.root.session.budgetPause) renewBudget(tx, tree);
}

/** Lets a chat whose budget is spent answer a person. Its children stay paused. */
export function grantSpareCalls(tx: Transaction, chat: Agent): void {
  if (chat.session.budgetPause) tx.updateSession(chat, { spareCalls: SPARE_CALLS });
}

/** A chat that answers on spare calls sets no child to work. */
export function refuseIfOnSpareCalls({ session }: Agent): void {
  if (session.spareCalls === null) return;
  throw new Problem(
    409,
    "This chat's budget is spent, so no child can start. Tell the person that they must choose Continue first.",
  );
}

function pauseForLimit(allowance: string): Pause {
  const message = `This chat and its children have used their budget of ${allowance}. Nothing is lost: choose Continue to allow as much again.`;
  return { reason: "budget", message };
}
