import { answerHaltedCalls, haltedCallsOf } from "../halted";
import type { Operation } from "../operation";
import type { Toolbox } from "../tool";

/** Answers the calls that a stop left open. */
export function haltedCalls(toolbox: Toolbox): Operation {
  return {
    tidies: true,
    plan(agent) {
      if (haltedCallsOf(agent).length === 0) return undefined;
      return (step) => step.commit((tx) => answerHaltedCalls(tx, agent, toolbox));
    },
  };
}
