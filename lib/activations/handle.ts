import { endWithoutResult } from "@/lib/agent/endings";
import type { ActivationRow } from "@/lib/db/schema/trees";
import type { StopReason } from "@/lib/domain/session";
import { readCitedRows } from "@/lib/store/queries";
import { buildReport, reportOf, type ActivationReport } from "@/lib/store/report";
import type { Store } from "@/lib/store/store";
import { isExternal, type Agent, type ChildAgent, isSettled } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import { isNotFound } from "@/lib/util/problem";

export interface ActivationOutcome extends ActivationReport {
  stopReason: StopReason;
  error: string | null;
  rejectedResults: number;
}

/** One activation, and no later one of the same child. */
export interface ActivationHandle {
  childId: string;
  activationId: string;
  /** Resolves once it is settled, however it ended: after cleanup, and after any notice. */
  readonly result: Promise<ActivationOutcome>;
  /** Cancels it if it has not ended, and waits for it to settle. Rejects if cleanup failed. */
  dispose(this: void): Promise<void>;
}

const DELETED: ActivationOutcome = {
  stopReason: "cancelled",
  error: "The chat was deleted.",
  result: null,
  text: "",
  rejectedResults: 0,
};

/** Makes handles, and tells those who wait when an activation settles. */
export class ActivationHandles {
  /** By the id of the activation that they wait for. */
  private readonly waiters = new Map<string, (() => void)[]>();

  constructor(
    private readonly store: Store,
    private readonly trees: TreeCache,
  ) {
    store.writer.on("activation-settled", ({ activation }) => this.wakeWaiters(activation.id));
    store.writer.on("tree-deleted", ({ tree }) => {
      for (const id of tree.activations.keys()) this.wakeWaiters(id);
    });
  }

  for({ id, childId }: ActivationRow): ActivationHandle {
    const read = (): Promise<ActivationOutcome> =>
      this.unlessDeleted(this.outcome(childId, id), DELETED);
    let result: Promise<ActivationOutcome> | undefined;
    return {
      childId,
      activationId: id,
      // On demand, since parent delivery never looks at it.
      get result() {
        return (result ??= read());
      },
      dispose: () => this.unlessDeleted(this.dispose(childId, id), undefined),
    };
  }

  /** Also resolves if the chat is deleted or the signal aborts. The tree must be held. */
  waitUntilSettled({ tree }: Agent, activationId: string, signal?: AbortSignal): Promise<void> {
    const isOver = tree.deleted || isSettled(tree.activation(activationId));
    if (isOver || signal?.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      signal?.addEventListener("abort", () => resolve());
      this.waiters.set(activationId, [...(this.waiters.get(activationId) ?? []), resolve]);
    });
  }

  private outcome(childId: string, id: string): Promise<ActivationOutcome> {
    return this.trees.withAgent(childId, async (child) => {
      await this.waitUntilSettled(child, id);
      const activation = child.tree.activation(id);
      const rows = await readCitedRows(this.store.database, activation);
      if (child.tree.deleted || !isSettled(activation)) return DELETED;
      const { stopReason, error, rejectedResults } = activation;
      const report = isExternal(child)
        ? reportOf(child)
        : buildReport(activation, (seq) => rows.find((row) => row.seq === seq));
      return { stopReason, error, rejectedResults, ...report };
    });
  }

  private dispose(childId: string, id: string): Promise<void> {
    return this.trees.withAgent(childId, async (child) => {
      await this.store.writer.commit((tx) => {
        if (child.activation?.id !== id) return;
        endWithoutResult(tx, child as ChildAgent, "cancelled", "Cancelled by its caller.");
      });
      await this.waitUntilSettled(child, id);
      const { cleanupError } = child.tree.activation(id);
      if (cleanupError !== null) throw new Error(`Cleanup failed: ${cleanupError}`);
    });
  }

  private async unlessDeleted<Value>(work: Promise<Value>, fallback: Value): Promise<Value> {
    try {
      return await work;
    } catch (error) {
      if (isNotFound(error)) return fallback;
      throw error;
    }
  }

  private wakeWaiters(activationId: string): void {
    for (const wake of this.waiters.get(activationId) ?? []) wake();
    this.waiters.delete(activationId);
  }
}
