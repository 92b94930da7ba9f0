import { endWithoutResult } from "@/lib/agent/endings";
import { reportOf } from "@/lib/store/report";
import type { Transaction } from "@/lib/store/transaction";
import { isExternal, type ExternalChild, type Tree } from "@/lib/store/tree";

const INTERRUPTED =
  "The server stopped while it was running. It may have done part of its task, and was not run again.";

/** A program cannot be resumed, and is not safe to repeat. One that has not started can wait. */
export function failStartedExternalChildren(tx: Transaction, tree: Tree): void {
  for (const child of [...tree.unsettled].filter(isExternal)) {
    if (child.activation.external.task === null)
      endWithoutResult(tx, child, "interrupted", INTERRUPTED);
  }
}

/** Used when a chat becomes read-only, because a running program cannot be kept from writing. */
export function cancelExternalChildren(tx: Transaction, tree: Tree): void {
  for (const child of [...tree.unsettled].filter(isExternal)) {
    endWithoutResult(tx, child, "cancelled", "Cancelled because the chat was made read-only.");
  }
}

/** From now on its notice, or its workflow's journal, is the one place that holds its report. */
export function handOverReport(tx: Transaction, child: ExternalChild): void {
  child.deliveredReport = reportOf(child);
  tx.updateActivation(child, { external: { ...child.activation.external, report: null } });
}
