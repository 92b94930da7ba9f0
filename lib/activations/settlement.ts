import { setPhase } from "@/lib/agent/turns";
import type { Transaction } from "@/lib/store/transaction";
import { isExternal, type ChildAgent } from "@/lib/store/tree";
import { handOverReport } from "./external/endings";
import { deferForGroup, tallyOfGroup, wakeForNotices } from "./groups";
import { noticeFor } from "./notice";
import { climbFrom } from "./retries";

/** Commits an ended activation's outcome, its notice and its parent's waking together. */
export function settle(tx: Transaction, child: ChildAgent, cleanupError: string | null): void {
  setPhase(tx, child, "idle");
  tx.updateActivation(child, { settledAt: tx.now, cleanupError });
  if (child.activation.delivery === "parent") notifyParent(tx, child);
  climbFrom(tx, child);
}

function notifyParent(tx: Transaction, child: ChildAgent): void {
  const { parent, activation } = child;
  const tally = tallyOfGroup(child);
  const isDeferred = tally !== undefined && deferForGroup(tx, child, tally);
  tx.acceptInput(parent, noticeFor(child, tally, isDeferred), activation.quiet ? "quiet" : "steer");
  if (isExternal(child)) handOverReport(tx, child);
  if (!activation.quiet && !isDeferred) wakeForNotices(tx, parent);
}
