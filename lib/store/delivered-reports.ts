// An external child has no conversation to keep its report in. It is stored once, with its
// recipient: in its notice, or in a workflow's journal. Its card reads it back from there.
import { and, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { sqlList } from "@/lib/db/packed-rows";
import { messages } from "@/lib/db/schema/trees";
import { workflowJournal } from "@/lib/db/schema/workflows";
import { noticeIn } from "@/lib/domain/stored-parts";
import { isExternal, type Agent, type Tree } from "./tree";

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
        .select({ parts: messages.parts })
        .from(messages)
        .where(isOfOne(messages.sessionId, sql`${messages.notes} ->> '$.delivered.childId'`)),
      db
        .select({ ending: workflowJournal.ending })
        .from(workflowJournal)
        .where(isOfOne(workflowJournal.sessionId, sql`${workflowJournal.ending} ->> '$.childId'`)),
    ]),
  );
  const unread = parents.flatMap(({ inbox }) => inbox.map(({ message }) => message));
  const byId = new Map<string | null, Agent>(children.map((child) => [child.id, child]));
  for (const notice of [...read, ...unread].flatMap(({ parts }) => noticeIn(parts) ?? [])) {
    const child = byId.get(notice.childId);
    if (child) child.deliveredReport = { result: notice.result, text: notice.finalText };
  }
  for (const { ending } of journalled) {
    const child = byId.get(ending.childId);
    if (child) child.deliveredReport = { result: ending.result, text: "" };
  }
  return tree;
}

function isAmong(id: SQLWrapper, agents: Agent[]): SQL {
  return sql`${id} in ${sqlList(agents.map((agent) => agent.id))}`;
}
