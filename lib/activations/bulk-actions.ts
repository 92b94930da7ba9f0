import { endWithoutResult } from "@/lib/agent/endings";
import {
  planBulkAction,
  type BulkActionCandidate,
  type BulkAction,
  type BulkActionOutcome,
} from "@/lib/domain/bulk-actions";
import type { Limits } from "@/lib/domain/limits";
import type { Actor } from "@/lib/domain/principal";
import { statusOf } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { descendantsOf, isChild, type Agent, type ChildAgent } from "@/lib/store/tree";
import { retryChildren } from "./retries";

/**
 * Retries or cancels many descendants in one decision. With `activationIds` it takes only those
 * runs, so that a repeat cannot reach a run that has failed or queued since.
 */
export function applyBulkAction(
  tx: Transaction,
  agent: Agent,
  person: Actor,
  action: BulkAction,
  activationIds: string[] | undefined,
  limits: Limits,
): BulkActionOutcome {
  const named = activationIds && new Set(activationIds);
  const isMeant = ({ activationId }: BulkActionCandidate): boolean =>
    named?.has(activationId) ?? true;
  const plan = planBulkAction(action, descendantsOf(agent).map(candidateOf));
  const changed = plan.taken.filter(isMeant).map(({ id }) => id);
  const children = changed.map((id) => agent.tree.agent(id)).filter(isChild);
  if (action === "cancel-queued") {
    const why = `Cancelled by ${person.name} while it was queued.`;
    for (const child of children) endWithoutResult(tx, child, "cancelled", why);
  } else retryChildren(tx, children, limits);
  const left = plan.left.filter(({ child }) => isMeant(child));
  return { changed, left: left.map(({ child, why }) => ({ id: child.id, why })) };
}

function candidateOf(child: ChildAgent): BulkActionCandidate {
  const { parentId, mode } = child.entry;
  const activationId = child.activation.id;
  return { id: child.id, parentId, activationId, status: statusOf(child), mode };
}
