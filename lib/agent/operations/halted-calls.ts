import { appendAnswer, unansweredCalls } from "../conversation";
import type { Operation } from "../operation";

const STOPPED = {
  text: "Interrupted: the work was stopped before this call returned, so its outcome is unknown.",
  isError: true,
};

/** Answers the calls that a stop left open. They never run afterwards. */
export const haltedCalls: Operation = {
  tidies: true,
  plan(agent) {
    const open = unansweredCalls(agent.history!);
    if (!open || open.seq > agent.session.haltedSeq) return undefined;
    return (step) =>
      step.commit((tx) => {
        for (const call of open.calls) appendAnswer(tx, agent, call, STOPPED);
      });
  },
};
