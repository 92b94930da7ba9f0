import type { Card, Status } from "./session";

/** What can be done to many of a session's descendants at once. */
export type BulkAction = "retry-failed" | "retry-cancelled" | "cancel-queued";

/** Why a bulk action skips a child. */
export type SkipReason = "external" | "has-children";

export type BulkActionCandidate = Pick<
  Card,
  "id" | "parentId" | "activationId" | "status" | "mode"
>;

export interface BulkActionPlan<Child> {
  taken: Child[];
  left: { child: Child; why: SkipReason }[];
}

export interface BulkActionOutcome {
  /** The ids of the children that were retried or cancelled. */
  changed: string[];
  left: { id: string; why: SkipReason }[];
}

const TARGET_STATUS: Record<BulkAction, Status> = {
  "retry-failed": "failed",
  "retry-cancelled": "cancelled",
  "cancel-queued": "queued",
};

/**
 * Picks the descendants that a bulk action applies to. The page uses it for its counts, and the
 * server to act. The action never removes a reason to skip, so a repeat skips the same children.
 */
export function planBulkAction<Child extends BulkActionCandidate>(
  action: BulkAction,
  descendants: readonly Child[],
): BulkActionPlan<Child> {
  const parentIds = new Set(descendants.map(({ parentId }) => parentId));

  function exemptionOf(child: Child): SkipReason | null {
    // It has begun, and is queued to hear from its children, who would be cancelled with it.
    if (action === "cancel-queued") return parentIds.has(child.id) ? "has-children" : null;
    return child.mode === "external" ? "external" : null;
  }

  const plan: BulkActionPlan<Child> = { taken: [], left: [] };
  for (const child of descendants.filter(({ status }) => status === TARGET_STATUS[action])) {
    const why = exemptionOf(child);
    if (why) plan.left.push({ child, why });
    else plan.taken.push(child);
  }
  return plan;
}
