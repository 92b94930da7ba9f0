import type { RowsRunRow, RowsState } from "@/lib/db/schema/workflows";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";

export function updateRowsState(
  tx: Transaction,
  agent: Agent,
  run: RowsRunRow,
  patch: Partial<RowsState>,
): void {
  tx.putWorkflow(agent, { ...run, rowsState: { ...run.rowsState, ...patch } });
}

/**
 * Has a run go on to its first `limit` rows. One that had ended runs again: it waits for its rows,
 * rewrites its output and sends a new notice.
 */
export function reopenRowsRun(
  tx: Transaction,
  agent: Agent,
  run: RowsRunRow,
  limit = run.rowsState.limit,
): void {
  if (run.status === "running" && limit === run.rowsState.limit) return;
  if (run.status === "running") return updateRowsState(tx, agent, run, { limit });
  const again = { status: "running", answer: null, replays: run.replays + 1 } as const;
  updateRowsState(tx, agent, { ...run, ...again }, { limit, stop: undefined });
}
