import type { SessionRow } from "@/lib/db/schema/trees";
import { pluralize } from "@/lib/util/text";
import { awaitsModel } from "../conversation";
import { failAgent } from "../endings";
import type { Operation } from "../operation";

/** Ends an agent that never finishes. `resetsSteps` says which input starts the count again. */
export function stepLimit(serverMaxSteps: number): Operation {
  return {
    plan(agent) {
      const maxSteps = maxStepsOf(agent.session, serverMaxSteps);
      if (agent.session.steps < maxSteps || !awaitsModel(agent)) return undefined;
      const message = `It made ${pluralize(maxSteps, "model call")} in a row without finishing, which is the limit of steps.`;
      return (step) => step.commit((tx) => failAgent(tx, agent, "max-steps", message));
    },
  };
}

export function maxStepsOf({ setup }: SessionRow, serverMaxSteps: number): number {
  return Math.min(serverMaxSteps, setup?.maxSteps ?? Infinity);
}
