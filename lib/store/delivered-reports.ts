// An external child has no conversation to keep its report in. It is stored once, with its
// recipient: in its notice, or in a workflow's journal. Its card reads it back from there.
import { and, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { sqlList } from "@/lib/db/packed-rows";
import { messages } from "@/lib/db/schema/trees";
import { workflowJournal } from "@/lib/db/schema/workflows";
import { textOf, type Part } from "@/lib/domain/message";
import type { Json } from "@/lib/util/json";
import type { ActivationReport } from "./report";
import { isExternal, type Agent, type Tree } from "./tree";

/** How the lines of a notice that hold a report begin. The rest of each is JSON. */
export const RESULT_LINE_PREFIX = "Result: ";
export const TEXT_LINE_PREFIX = "Final text: ";

export async function withDeliveredReports(db: Database, tree: Tree): Promise<Tree> {
  // A frozen tree can be older than a delivery.
  const children = [...tree.agents.values()]
    .filter(isExternal)
    .filter(({ activation }) => activation.settledAt !== null);
  if (children.length === 0) return tree;
  const parents = [...new Set(children.map(({ parent }) => parent))];
  const isOfOne = (sessionId: SQLWrapper, childId: SQL): SQL | undefined =>
    and(isAmong(sessionId, parents), isAmong(childId, children));
  const [read, journalled] = await runQuery(
    Promise.all([
      db
        .select({ notes: messages.notes, parts: messages.parts })
        .from(messages)
        .where(isOfOne(messages.sessionId, sql`${messages.notes} ->> '$.delivered.childId'`)),
      db
        .select({ ending: workflowJournal.ending })
        .from(workflowJournal)
        .where(isOfOne(workflowJournal.sessionId, sql`${workflowJournal.ending} ->> '$.childId'`)),
    ]),
  );
  const unread = parents.flatMap(({ inbox }) => inbox.map(({ message }) => message));
  for (const { notes, parts } of [...read, ...unread]) {
    const child = tree.agents.get(notes.delivered?.childId ?? "");
    if (child && isExternal(child)) child.deliveredReport = parseReport(parts);
  }
  for (const { ending } of journalled) {
    tree.agents.get(ending.childId!)!.deliveredReport = { result: ending.result, text: "" };
  }
  return tree;
}

function isAmong(id: SQLWrapper, agents: Agent[]): SQL {
  return sql`${id} in ${sqlList(agents.map((agent) => agent.id))}`;
}

function parseReport(notice: Part[]): ActivationReport {
  const lines = textOf(notice).split("\n");
  const valueAfter = (opening: string): Json => {
    const line = lines.find((one) => one.startsWith(opening));
    return line ? (JSON.parse(line.slice(opening.length)) as Json) : null;
  };
  return {
    result: valueAfter(RESULT_LINE_PREFIX),
    text: (valueAfter(TEXT_LINE_PREFIX) as string | null) ?? "",
  };
}
