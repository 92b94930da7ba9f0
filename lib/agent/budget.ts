import type { Limits } from "@/lib/domain/limits";
import type { Pause } from "@/lib/domain/session";
import { countOf } from "@/lib/domain/text";
import { NO_USAGE, tokensOf, withCall } from "@/lib/domain/usage";
import type { ModelReply } from "@/lib/models/model";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent, Tree } from "@/lib/store/tree";

/** Adds a model call to the agent's usage, and to the tree usage of everyone above it. */
export function charge(tx: Transaction, agent: Agent, call: ModelReply["usage"]): void {
  tx.updateSession(agent, { usage: withCall(agent.session.usage, call) });
  for (let payer: Agent | undefined = agent; payer; payer = payer.parent) {
    tx.updateSession(payer, { treeUsage: withCall(payer.session.treeUsage, call) });
  }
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
  return undefined;
}

/** Only a person may do this, by writing or resuming. */
export function renewBudget(tx: Transaction, { root }: Tree): void {
  tx.updateSession(root, { budgetFrom: root.session.treeUsage, budgetPause: null });
}

function spent(allowance: string): Pause {
  const message = `This chat and its children have used their budget of ${allowance}. Nothing is lost: continue, or write a message, to allow as much again.`;
  return { reason: "budget", message };
}
