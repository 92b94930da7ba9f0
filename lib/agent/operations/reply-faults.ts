import type { MessageRow } from "@/lib/db/schema/trees";
import type { Limits } from "@/lib/domain/limits";
import { isNotice } from "@/lib/domain/message";
import { FACTS_TAG } from "@/lib/domain/quoting";
import { isHalted } from "@/lib/store/status";
import type { MessageInit } from "@/lib/store/transaction";
import { isChild, type Agent } from "@/lib/store/tree";
import { budgetPauseFor } from "../budget";
import type { CapGate } from "../cap-gate";
import { awaitsModel, guidanceMessage } from "../conversation";
import type { Operation } from "../operation";
import { listFaults } from "../reply-review";
import { hasDueInput } from "../turns";
import { maxStepsOf } from "./step-limit";

const OPENING = "From Skein. People saw an error in place of part of your last reply:";
const MEND =
  "Put it right now, and give only the corrected part, since the rest stands. If you cannot, say so in a line.";

/** Tells a model what of its last reply could not be shown. A chat's gets one chance to mend it. */
export function replyFaults(limits: Limits, capGate: CapGate): Operation {
  // A turn that has its answer must not pause or fail for a mend, nor use up spare calls.
  const hasRoom = ({ tree, session }: Agent): boolean =>
    !(tree.root.session.budgetPause ?? budgetPauseFor(tree, limits) ?? capGate(tree)) &&
    session.steps < maxStepsOf(session, limits.maxSteps);
  return {
    plan(agent) {
      if (!messageDue(agent, hasRoom)) return undefined;
      return (step) =>
        step.commit((tx) => {
          const message = messageDue(agent, hasRoom);
          if (message) tx.append(agent, message);
        });
    },
  };
}

function messageDue(agent: Agent, hasRoom: (agent: Agent) => boolean): MessageInit | undefined {
  const { history, session } = agent;
  const reply = history.findLast(({ role }) => role === "assistant");
  const faults = reply?.notes.faults;
  if (!faults || isHalted(agent) || session.phase === "idle") return undefined;
  if (history.slice(reply.seq).some(({ notes }) => notes.toldFaults)) return undefined;
  const text = `${OPENING}\n${listFaults(faults)}`;
  if (faults.some(({ isMendable }) => isMendable) && mayMend(agent, reply) && hasRoom(agent)) {
    return { ...guidanceMessage(`${text}\n${MEND}`), notes: { toldFaults: "to-mend" } };
  }
  // As a row of facts, it calls for no answer.
  const facts = `<${FACTS_TAG}>\n${text}\n</${FACTS_TAG}>`;
  return { ...guidanceMessage(facts), notes: { toldFaults: "to-note", facts: {} } };
}

/** Only where the turn would otherwise end, and once for each input, so that it cannot loop. */
function mayMend(agent: Agent, reply: MessageRow): boolean {
  if (isChild(agent) || reply.notes.cut || awaitsModel(agent) || hasDueInput(agent)) return false;
  const last = agent.history.findLast(
    ({ author, notes }) =>
      notes.toldFaults === "to-mend" || author.kind === "person" || isNotice(notes),
  );
  return !last?.notes.toldFaults;
}
