import { isHalted } from "@/lib/store/status";
import type { Clock } from "@/lib/util/clock";
import type { FactTeller } from "../context/facts";
import { contextWindowOf } from "../context/window";
import { awaitsModel } from "../conversation";
import type { Operation } from "../operation";

/** Before a model call, tells the agent what has changed since its latest input. */
export function factUpdate(facts: FactTeller, clock: Clock): Operation {
  return {
    plan(agent) {
      if (!awaitsModel(agent)) return undefined;
      const { told } = contextWindowOf(agent.history);
      if (!facts.hasNews(agent, told, clock.now())) return undefined;
      return (step) =>
        step.commit((tx) => {
          if (!isHalted(agent)) facts.tell(tx, agent, told);
        });
    },
  };
}
