import { dueClimbSteps } from "@/lib/store/climbs";
import { hasUnsettledChild, isForeground, isHalted } from "@/lib/store/status";
import type { Operation } from "../operation";
import { beginTurn, hasDueInput, setPhase } from "../turns";

/** Ends a chat's turn, and begins the next at once if input was queued for it. */
export const endOfTurn: Operation = {
  plan(agent) {
    if (agent.session.phase === "idle") return undefined;
    return (step) =>
      step.commit((tx) => {
        if (isHalted(agent) || hasDueInput(agent) || hasUnsettledChild(agent, isForeground)) return;
        if (dueClimbSteps(agent.tree, agent).length > 0) return;
        if (agent.inbox.some((input) => input.mode === "queue")) beginTurn(tx, agent);
        else setPhase(tx, agent, "idle");
      });
  },
};
