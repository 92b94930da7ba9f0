import { and, eq } from "drizzle-orm";
import { bulkInsert } from "@/lib/db/batch";
import { runQuery, type Database } from "@/lib/db/connection";
import type { ActivationRow } from "@/lib/db/schema/trees";
import {
  workflowJournal,
  type AgentCallOutcome,
  type RowsRunRow,
  type WorkflowRow,
} from "@/lib/db/schema/workflows";
import { countOpenCalls } from "@/lib/domain/workflows";
import type { Transaction } from "./transaction";
import type { Agent, ChildAgent, Tree } from "./tree";

const insertJournalRow = bulkInsert(workflowJournal);

export function workflowOf({ workflows }: Agent, callId: string): WorkflowRow | undefined {
  return workflows.findLast((workflow) => workflow.callId === callId);
}

/** The scripts for which it waits. */
export function runningWorkflowsOf({ workflows }: Agent): WorkflowRow[] {
  return workflows.filter((row) => row.status === "running" && !isRowsRun(row));
}

/** Its runs over rows, which go on in the background. */
export function runningRowsOf({ workflows }: Agent): RowsRunRow[] {
  return workflows.filter(isRowsRun).filter(({ status }) => status === "running");
}

export function runningRowsIn({ root, unsettled }: Tree): RowsRunRow[] {
  return [root, ...unsettled].flatMap(runningRowsOf);
}

export function isRowsRun(row: WorkflowRow): row is RowsRunRow {
  // The rows of a link that 0.1.0 froze lack the field.
  return Boolean(row.rowsJob);
}

export function rowsRunOf(agent: Agent, callId: string | null | undefined): RowsRunRow | undefined {
  return agent.workflows.filter(isRowsRun).find((run) => run.callId === callId);
}

/** The workflow's row as it is now, unless the run that had this one has ended. */
export function stillRunning(
  agent: Agent,
  { callId, replays }: WorkflowRow,
): WorkflowRow | undefined {
  const row = workflowOf(agent, callId);
  return row?.status === "running" && row.replays === replays ? row : undefined;
}

export function startingWorkflowOf({ parent, entry }: ChildAgent): WorkflowRow | undefined {
  return entry.callId === null ? undefined : workflowOf(parent, entry.callId);
}

/** Every run of every child that the workflow has started. */
export function workflowActivations({ id, tree }: Agent, callId: string): ActivationRow[] {
  return [...tree.activations.values()].filter(
    ({ parentId, childId }) => parentId === id && tree.agent(childId).entry?.callId === callId,
  );
}

/** The script neither waits for nor cancels a child that a person has continued or retried. */
export function unsettledWorkflowChildren(agent: Agent, callId: string): ChildAgent[] {
  return [...agent.unsettledChildren].filter(
    ({ entry, activation }) => entry.callId === callId && activation.number === 1,
  );
}

/** Its script has nothing to do until a child that is unsettled now has settled. */
export function awaitsOnlyChildren(agent: Agent, { callId, progress }: WorkflowRow): boolean {
  const open = countOpenCalls(progress);
  return open > 0 && open === unsettledWorkflowChildren(agent, callId).length;
}

/** The batch fails if the journal does not end just before position `from`. */
export function appendToJournal(
  tx: Transaction,
  agent: Agent,
  callId: string,
  from: number,
  endings: AgentCallOutcome[],
): void {
  tx.writeUncached(agent.tree, (batch) => {
    for (const [at, ending] of endings.entries()) {
      batch.add(insertJournalRow, { sessionId: agent.id, callId, position: from + at, ending });
    }
  });
}

export async function readJournal(
  db: Database,
  workflow: WorkflowRow,
): Promise<AgentCallOutcome[]> {
  const rows = await runQuery(
    db
      .select({ ending: workflowJournal.ending })
      .from(workflowJournal)
      .where(
        and(
          eq(workflowJournal.sessionId, workflow.sessionId),
          eq(workflowJournal.callId, workflow.callId),
        ),
      )
      .orderBy(workflowJournal.position),
  );
  return rows.map(({ ending }) => ending);
}
