import { withAuthorizedSession } from "@/lib/access/authorized-session";
import type { Projection } from "@/lib/access/projection";
import type { SessionReader } from "@/lib/access/session-reader";
import type { ActivationManager } from "@/lib/activations/manager";
import type { BulkAction, BulkActionOutcome } from "@/lib/domain/bulk-actions";
import { actorOf, type Principal } from "@/lib/domain/principal";
import type { ChildResult, Receipt } from "@/lib/domain/receipts";
import type { Reader } from "@/lib/domain/shares";
import { readReceipts } from "@/lib/store/receipts";
import { readResults } from "@/lib/store/results";
import type { Store } from "@/lib/store/store";
import { descendantsOf, type Agent, type ChildAgent } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";

/** The receipts and results of a session's descendants, and bulk actions on them. */
export class DescendantOutcomes {
  constructor(
    private readonly store: Store,
    private readonly trees: TreeCache,
    private readonly sessionReader: SessionReader,
    private readonly manager: ActivationManager,
  ) {}

  receipts(reader: Reader, id: string): Promise<{ receipts: Receipt[] }> {
    return this.sessionReader.withSession(reader, "read", id, async (agent, projection) => {
      const receipts = await readReceipts(
        this.store.database,
        visibleDescendants(agent, projection),
      );
      return { receipts: receipts.map((receipt) => projection.receipt(receipt)) };
    });
  }

  results(reader: Reader, id: string): Promise<{ results: ChildResult[] }> {
    return this.sessionReader.withSession(reader, "read", id, async (agent, projection) => {
      const results = await readResults(this.store.database, visibleDescendants(agent, projection));
      return { results: results.map((result) => projection.result(result)) };
    });
  }

  applyBulkAction(
    principal: Principal,
    id: string,
    action: BulkAction,
    activationIds?: string[],
  ): Promise<BulkActionOutcome> {
    return withAuthorizedSession(this.trees, principal, "write", id, (agent) =>
      this.manager.applyBulkAction(agent, actorOf(principal), action, activationIds),
    );
  }
}

function visibleDescendants(agent: Agent, projection: Projection): ChildAgent[] {
  return descendantsOf(agent).filter((child) => projection.hasCard(child));
}
