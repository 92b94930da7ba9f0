import { answerHaltedCalls, haltedCallsOf } from "../conversation";
import type { Operation } from "../operation";

/** Answers the calls that a stop left open. */
export const haltedCalls: Operation = {
  tidies: true,
  plan(agent) {
    if (haltedCallsOf(agent).length === 0) return undefined;
    return (step) => step.commit((tx) => answerHaltedCalls(tx, agent));
  },
};
