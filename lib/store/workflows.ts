import { and, eq } from "drizzle-orm";
import { bulkInsert } from "@/lib/db/batch";
import { runQuery, type Database } from "@/lib/db/connection";
import {
  workflowJournal,
  type AgentCallOutcome,
  type WorkflowRow,
} from "@/lib/db/schema/workflows";
import { countOpenCalls } from "@/lib/domain/workflows";
import type { Transaction } from "./transaction";
import type { Agent, ChildAgent } from "./tree";

const insertJournalRow = bulkInsert(workflowJournal);

export function workflowOf({ workflows }: Agent, callId: string): WorkflowRow | undefined {
  return workflows.findLast((workflow) => workflow.callId === callId);
}

export function runningWorkflowsOf({ workflows }: Agent): WorkflowRow[] {
  return workflows.filter(({ status }) => status === "running");
}

/** A child that a person has continued no longer works for the workflow that started it. */
export function unsettledWorkflowChildren(agent: Agent, callId: string): ChildAgent[] {
  return [...agent.unsettledChildren].filter(
    ({ entry, activation }) => entry.callId === callId && activation.delivery === "caller",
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
