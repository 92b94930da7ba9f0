import { MAX_REPEATS, REPEATS_BEFORE_WARNING } from "@/lib/domain/limits";
import { isHalted } from "@/lib/store/status";
import { awaitsModel, guidanceMessage, toolResultOf } from "../conversation";
import { failAgent } from "../endings";
import type { Operation } from "../operation";
import { countRepeats } from "../repeats";
import { dueInput, resetsSteps } from "../turns";

const WARNING = guidanceMessage(
  `You have now made this same call ${REPEATS_BEFORE_WARNING} times and got the same answer each time. Do something else, or finish and say what is in your way. At ${MAX_REPEATS} times you will be stopped.`,
);

/** Warns, and then ends, an agent that keeps making the same call for the same answer. */
export const loopLimit: Operation = {
  plan(agent) {
    const { history, session } = agent;
    const last = history.at(-1);
    if (session.steps < REPEATS_BEFORE_WARNING || last?.role !== "tool") return undefined;
    if (!awaitsModel(agent) || session.deferral || dueInput(agent).some(resetsSteps))
      return undefined;
    const repeats = countRepeats(history, session.steps);
    if (repeats >= MAX_REPEATS) {
      const message = `It called ${toolResultOf(last).name} ${repeats} times in the same way and got the same answer each time, so it was stopped.`;
      return (step) => step.commit((tx) => failAgent(tx, agent, "max-steps", message));
    }
    if (repeats !== REPEATS_BEFORE_WARNING) return undefined;
    return (step) =>
      step.commit((tx) => {
        if (!isHalted(agent)) tx.append(agent, WARNING);
      });
  },
};
