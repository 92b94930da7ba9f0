import { isHalted } from "@/lib/store/status";
import type { Operation } from "../operation";
import { dueInput, hasDueInput, resetsSteps } from "../turns";

/** Moves all input that is due into the conversation, in order, in one batch. */
export const inbox: Operation = {
  plan(agent) {
    if (!hasDueInput(agent)) return undefined;
    return (step) =>
      step.commit((tx) => {
        if (isHalted(agent)) return;
        const due = dueInput(agent);
        for (const { message } of due) tx.append(agent, message);
        tx.removeInput(agent, due);
        if (due.some(resetsSteps)) tx.updateSession(agent, { steps: 0 });
      });
  },
};
