import { isHalted } from "@/lib/store/status";
import { guidanceMessage, lastExchangeRow } from "../conversation";
import type { Operation } from "../operation";

const GO_ON = guidanceMessage(
  "Your last reply was stopped half way, and a person has now asked you to go on. Continue from where it ends, without repeating it.",
);

/** A turn that resumes on a half-written reply needs something for the model to answer. */
export const resumption: Operation = {
  plan(agent) {
    if (lastExchangeRow(agent)?.notes.cut !== "stopped") return undefined;
    return (step) =>
      step.commit((tx) => {
        if (!isHalted(agent)) tx.append(agent, GO_ON);
      });
  },
};
