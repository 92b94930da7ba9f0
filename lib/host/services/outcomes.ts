import type { Projection } from "@/lib/access/projection";
import type { Reading } from "@/lib/access/reading";
import { withRight } from "@/lib/access/with-right";
import { strike } from "@/lib/activations/strokes";
import type { ChildResult, Receipt } from "@/lib/domain/outcomes";
import { actorOf, type Principal } from "@/lib/domain/principal";
import type { Reader } from "@/lib/domain/shares";
import type { Stroke, StrokeOutcome } from "@/lib/domain/strokes";
import type { Forest } from "@/lib/store/forest";
import { readReceipts } from "@/lib/store/receipts";
import { readResults } from "@/lib/store/results";
import type { Store } from "@/lib/store/store";
import { descendantsOf, type Agent, type ChildAgent } from "@/lib/store/tree";

/** The receipts and results of a session's descendants, and bulk actions on them. */
export class Outcomes {
  constructor(
    private readonly store: Store,
    private readonly forest: Forest,
    private readonly reading: Reading,
  ) {}

  receipts(reader: Reader, id: string): Promise<{ receipts: Receipt[] }> {
    return this.reading.use(reader, "read", id, async (agent, projection) => {
      const receipts = await readReceipts(this.store.database, shownBeneath(agent, projection));
      return { receipts: receipts.map((receipt) => projection.receipt(receipt)) };
    });
  }

  results(reader: Reader, id: string): Promise<{ results: ChildResult[] }> {
    return this.reading.use(reader, "read", id, async (agent, projection) => {
      const results = await readResults(this.store.database, shownBeneath(agent, projection));
      return { results: results.map((result) => projection.result(result)) };
    });
  }

  strike(
    principal: Principal,
    id: string,
    stroke: Stroke,
    activationIds?: string[],
  ): Promise<StrokeOutcome> {
    return withRight(this.forest, principal, "write", id, (agent) => {
      const person = actorOf(principal);
      return this.store.writer.commit((tx) => strike(tx, agent, person, stroke, activationIds));
    });
  }
}

function shownBeneath(agent: Agent, projection: Projection): ChildAgent[] {
  return descendantsOf(agent).filter((child) => projection.hasCard(child));
}
