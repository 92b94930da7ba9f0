import { abandon } from "@/lib/agent/endings";
import type { Actor } from "@/lib/domain/message";
import { planStroke, type Candidate, type Stroke, type StrokeOutcome } from "@/lib/domain/strokes";
import { statusOf } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { descendantsOf, type Agent, type ChildAgent } from "@/lib/store/tree";
import { resume } from "./input";

/**
 * Retries or cancels many descendants in one decision. With `activationIds` it takes only those
 * runs, so that a repeat cannot reach a run that has failed or queued since.
 */
export function strike(
  tx: Transaction,
  agent: Agent,
  person: Actor,
  stroke: Stroke,
  activationIds?: string[],
): StrokeOutcome {
  const named = activationIds && new Set(activationIds);
  const isMeant = ({ activationId }: Candidate): boolean => named?.has(activationId) ?? true;
  const plan = planStroke(stroke, descendantsOf(agent).map(candidateOf));
  const changed = plan.taken.filter(isMeant).map(({ id }) => id);
  // Parents come before their children, and so are open to hear from them.
  for (const id of changed) {
    const child = agent.tree.agents.get(id) as ChildAgent;
    if (stroke === "retry-failed") resume(tx, child);
    else abandon(tx, child, "cancelled", `Cancelled by ${person.name} while it was queued.`);
  }
  const left = plan.left.filter(({ child }) => isMeant(child));
  return { changed, left: left.map(({ child, why }) => ({ id: child.id, why })) };
}

function candidateOf(child: ChildAgent): Candidate {
  const { parentId, mode, callId } = child.entry;
  const { id: activationId, delivery } = child.activation;
  return { id: child.id, parentId, activationId, status: statusOf(child), mode, delivery, callId };
}
