import { inFull } from "@/lib/domain/stored-parts";
import { isHalted } from "@/lib/store/status";
import type { Agent } from "@/lib/store/tree";
import { isTalk } from "../chat/talk";
import { noteAsker, type FactTeller } from "../context/facts";
import { contextWindowOf } from "../context/window";
import { awaitsModel } from "../conversation";
import { endDeferral } from "../deferrals";
import type { Operation } from "../operation";
import { dueInput, hasDueInput, resetsSteps } from "../turns";

/** Moves all input that is due into the conversation, in order, in one batch. */
export const inbox = (facts: FactTeller): Operation => ({
  plan(agent) {
    if (!hasDueInput(agent) && !readsDeferredNotices(agent)) return undefined;
    return (step) => {
      const { told } = contextWindowOf(agent.history);
      return step.commit((tx) => {
        if (isHalted(agent)) return;
        if (readsDeferredNotices(agent)) endDeferral(tx, agent);
        const due = dueInput(agent);
        noteAsker(
          tx,
          agent,
          due.map(({ message }) => message),
        );
        // Facts go first, so that the model reads last what it is to answer.
        if (!due.every(isTalk)) facts.tell(tx, agent, told);
        const lastNotice = due.findLast(({ message }) => message.notes.delivered)?.message;
        for (const { message } of due) {
          tx.append(agent, message === lastNotice ? inFull(message) : message);
        }
        tx.removeInput(agent, due);
        if (due.some(resetsSteps)) tx.updateSession(agent, { steps: 0 });
      });
    };
  },
});

/** They go with any model call that is to be made anyway. */
function readsDeferredNotices(agent: Agent): boolean {
  if (!agent.session.deferral) return false;
  return awaitsModel(agent) || !dueInput(agent).every(isTalk);
}
