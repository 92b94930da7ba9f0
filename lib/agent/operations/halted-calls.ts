import type { Operation } from "../operation";
import { answerHaltedCalls, haltedCallsOf } from "../tool-calls/halted";
import type { Toolbox } from "../tool-calls/tool";

/** Answers the calls that a stop left open. */
export function haltedCalls(toolbox: Toolbox): Operation {
  return {
    runsAfterStop: true,
    plan(agent) {
      if (haltedCallsOf(agent).length === 0) return undefined;
      return (step) => step.commit((tx) => answerHaltedCalls(tx, agent, toolbox));
    },
  };
}
