import { setPhase, wakeChat } from "@/lib/agent/turns";
import type { Transaction } from "@/lib/store/transaction";
import { isExternal, type ChildAgent } from "@/lib/store/tree";
import { handOverReport } from "./external/endings";
import { noticeFor } from "./notice";

/** Commits an ended activation's outcome, its notice and its parent's waking together. */
export function settle(tx: Transaction, child: ChildAgent, cleanupError: string | null): void {
  const { parent, activation } = child;
  setPhase(tx, child, "idle");
  tx.updateActivation(child, { settledAt: tx.now, cleanupError });
  if (activation.delivery === "caller") return;
  tx.acceptInput(parent, noticeFor(child), activation.quiet ? "quiet" : "steer");
  if (isExternal(child)) handOverReport(tx, child);
  if (!activation.quiet) wakeChat(tx, parent);
}
