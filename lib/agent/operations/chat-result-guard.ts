import { MAX_REMINDERS } from "@/lib/domain/limits";
import { isStopped } from "@/lib/store/status";
import { guidanceMessage } from "../conversation";
import { failAgent } from "../endings";
import type { Operation } from "../operation";
import { hasFinishedReplying, owesResult } from "../result/submission";
import { hasDueInput } from "../turns";

const REMINDER = guidanceMessage(
  "You have not finished: this recipe ends in a structured result. Call `final_output` now, or carry on with the work.",
);
const NO_RESULT = `The agent gave no result in the recipe's schema, after ${MAX_REMINDERS} reminders.`;

/** Handles a chat that ends its turn with plain text although its recipe asks for a result. */
export const chatResultGuard: Operation = {
  plan(agent) {
    if (!owesResult(agent) || !hasFinishedReplying(agent)) return undefined;
    return (step) =>
      step.commit((tx) => {
        if (isStopped(agent) || hasDueInput(agent) || !hasFinishedReplying(agent)) return;
        const reminders = agent.history!.filter(({ notes }) => notes.reminded).length;
        // The last reminder stays unanswered, so that a person's Retry has something to begin with.
        tx.append(agent, { ...REMINDER, notes: { reminded: true } });
        if (reminders % (MAX_REMINDERS + 1) === MAX_REMINDERS)
          failAgent(tx, agent, "error", NO_RESULT);
      });
  },
};
