import { and, eq } from "drizzle-orm";
import { openCallsIn } from "@/lib/domain/workflows";
import { bulkInsert } from "./batch";
import { answerTo, type Database } from "./connection";
import { journal, type CallEnding, type WorkflowRow } from "./schema/workflows";
import type { Transaction } from "./transaction";
import type { Agent, ChildAgent } from "./tree";

const insertEnding = bulkInsert(journal);

export function workflowOf({ workflows }: Agent, callId: string): WorkflowRow | undefined {
  return workflows.findLast((workflow) => workflow.callId === callId);
}

export function runningWorkflowsOf({ workflows }: Agent): WorkflowRow[] {
  return workflows.filter(({ status }) => status === "running");
}

/** A child that a person has continued no longer works for the workflow that started it. */
export function unsettledChildrenOf(agent: Agent, callId: string): ChildAgent[] {
  return [...agent.unsettledChildren].filter(
    ({ entry, activation }) => entry.callId === callId && activation.delivery === "caller",
  );
}

/** Its script has nothing to do until a child that is unsettled now has settled. */
export function awaitsOnlyChildren(agent: Agent, { callId, progress }: WorkflowRow): boolean {
  const open = openCallsIn(progress);
  return open > 0 && open === unsettledChildrenOf(agent, callId).length;
}

/** The batch fails if the journal does not end just before position `from`. */
export function appendToJournal(
  tx: Transaction,
  agent: Agent,
  callId: string,
  from: number,
  endings: CallEnding[],
): void {
  tx.writeBeside(agent.tree, (batch) => {
    for (const [at, ending] of endings.entries()) {
      batch.add(insertEnding, { sessionId: agent.id, callId, position: from + at, ending });
    }
  });
}

export async function readJournal(db: Database, workflow: WorkflowRow): Promise<CallEnding[]> {
  const rows = await answerTo(
    db
      .select({ ending: journal.ending })
      .from(journal)
      .where(and(eq(journal.sessionId, workflow.sessionId), eq(journal.callId, workflow.callId)))
      .orderBy(journal.position),
  );
  return rows.map(({ ending }) => ending);
}
