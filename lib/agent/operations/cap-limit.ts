import type { CapGate } from "../cap-gate";
import { awaitsModel } from "../conversation";
import type { Operation } from "../operation";

/** Pauses the whole tree before a model call that a spending cap does not allow. */
export function capLimit(gate: CapGate): Operation {
  return { plan: (agent) => (awaitsModel(agent) ? gate(agent.tree) : undefined) };
}
