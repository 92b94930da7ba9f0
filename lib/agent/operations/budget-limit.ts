import type { Limits } from "@/lib/domain/limits";
import { budgetPauseFor, pauseIfExhausted } from "../budget";
import { awaitsModel } from "../conversation";
import type { Operation } from "../operation";

/** Pauses the whole tree before a model call that its budget does not cover. */
export function budgetLimit(limits: Limits): Operation {
  return {
    plan(agent) {
      const { tree } = agent;
      if (!awaitsModel(agent) || agent.session.spareCalls) return undefined;
      if (tree.root.session.budgetPause) return "park";
      if (!budgetPauseFor(tree, limits)) return undefined;
      return (step) => step.commit((tx) => pauseIfExhausted(tx, tree, limits));
    },
  };
}
