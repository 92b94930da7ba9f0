import { and, desc, eq, getTableColumns, sql } from "drizzle-orm";
import { bulkInsert } from "@/lib/db/batch";
import { runQuery, type Database } from "@/lib/db/connection";
import { frozenRows, shares, type FrozenRow, type ShareRow } from "@/lib/db/schema/shares";
import { messages, type ActivationRow } from "@/lib/db/schema/trees";
import { withDeliveredReports } from "./delivered-reports";
import { buildTree } from "./load";
import { threadsWithin } from "./threads";
import type { Transaction } from "./transaction";
import type { Agent, Tree } from "./tree";

const insertShare = bulkInsert(shares);
const insertFrozenRow = bulkInsert(frozenRows);

/** A frozen link is stored in one batch with a copy of the rows as they are now. */
export function storeShare(tx: Transaction, shared: Agent, share: ShareRow): void {
  const copies = share.frozenAt === null ? [] : freezeRows(shared, share.frozenAt);
  if (share.frozenAt !== null && share.comments) {
    copies.push(...threadsWithin(shared).map((thread) => ({ thread })));
  }
  tx.writeUncached(shared.tree, (batch) => {
    batch.add(insertShare, share);
    for (const [position, copy] of copies.entries()) {
      batch.add(insertFrozenRow, { shareId: share.id, position, copy });
    }
  });
}

export function removeShare(tx: Transaction, tree: Tree, id: string): void {
  const deletions = [
    "delete from frozen_rows where share_id = ?",
    "delete from shares where id = ?",
  ];
  tx.writeUncached(tree, (batch) =>
    batch.addStatements(deletions.map((deletion) => ({ sql: deletion, args: [id] }))),
  );
}

/** Copies the subtree and its ancestors. No link shows those, but statuses depend on them. */
function freezeRows(shared: Agent, at: number): FrozenRow[] {
  const { agents, activations } = shared.tree;
  const kept = [...agents.values()].filter(
    (agent) => agent.isWithin(shared) || shared.isWithin(agent),
  );
  const keptIds = new Set(kept.map((agent) => agent.id));
  return [
    ...kept.map(({ session, entry }) => ({ session, entry })),
    ...[...activations.values()]
      .filter(({ childId }) => keptIds.has(childId))
      .toSorted((a, b) => a.number - b.number)
      .map((activation) => ({ activation: withClockStopped(activation, at) })),
    ...kept.flatMap((agent) => agent.inbox.map((input) => ({ input }))),
    ...kept.flatMap((agent) => agent.workflows.map((workflow) => ({ workflow }))),
  ];
}

function withClockStopped(activation: ActivationRow, at: number): ActivationRow {
  const elapsedMs = Math.max(0, at - (activation.workingSince ?? at));
  return { ...activation, workedMs: activation.workedMs + elapsedMs, workingSince: null };
}

/** The tree is outside the cache, so no commit changes it. Undefined once its link is gone. */
export async function loadFrozenTree(db: Database, shareId: string): Promise<Tree | undefined> {
  const ofShare = eq(frozenRows.shareId, shareId);
  const { copy } = frozenRows;
  const [rows, citedRows] = await runQuery(
    Promise.all([
      db.select({ copy }).from(frozenRows).where(ofShare).orderBy(frozenRows.position),
      db
        .select(getTableColumns(messages))
        .from(frozenRows)
        .innerJoin(
          messages,
          and(
            sql`${messages.sessionId} = ${copy} ->> '$.activation.childId'`,
            sql`${messages.seq} in (${copy} ->> '$.activation.textSeq', ${copy} ->> '$.activation.resultSeq')`,
          ),
        )
        .where(ofShare),
    ]),
  );
  const copies = rows.map((row) => row.copy);
  if (copies.length === 0) return undefined;
  const tree = buildTree({
    sessionRows: copies.flatMap(({ session }) => session ?? []),
    entries: copies.flatMap(({ entry }) => entry ?? []),
    activationRows: copies.flatMap(({ activation }) => activation ?? []),
    inputs: copies.flatMap(({ input }) => input ?? []),
    workflowRows: copies.flatMap(({ workflow }) => workflow ?? []),
    threadRows: copies.flatMap(({ thread }) => thread ?? []),
    citedRows,
  });
  return withDeliveredReports(db, tree);
}

export async function readShare(db: Database, id: string): Promise<ShareRow | undefined> {
  return (await runQuery(db.select().from(shares).where(eq(shares.id, id))))[0];
}

/** The links into one chat's tree, newest first. */
export function readShares(db: Database, rootId: string): Promise<ShareRow[]> {
  return runQuery(
    db.select().from(shares).where(eq(shares.rootId, rootId)).orderBy(desc(shares.createdAt)),
  );
}
