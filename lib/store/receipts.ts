import { and, eq, isNotNull, lte, or, sql } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { messages } from "@/lib/db/schema/trees";
import type { Receipt } from "@/lib/domain/receipts";
import { type Agent, type ChildAgent, isSettled } from "./tree";

type NoticeProgress = Pick<Receipt, "deliveredAt" | "noticeSeq" | "readAt" | "readSeq">;

const NOT_DELIVERED: NoticeProgress = {
  deliveredAt: null,
  noticeSeq: null,
  readAt: null,
  readSeq: null,
};

/** One for each settled activation of these children of one tree, in the order of their endings. */
export async function readReceipts(db: Database, children: ChildAgent[]): Promise<Receipt[]> {
  const ids = new Set(children.map(({ id }) => id));
  const settled = [...(children[0]?.tree.activations.values() ?? [])]
    .filter(isSettled)
    .filter(({ childId }) => ids.has(childId))
    .toSorted((a, b) => a.settledAt - b.settledAt);
  const progress = await readNoticeProgress(db, [...new Set(children.map(({ parent }) => parent))]);
  return settled.map((activation) => ({
    activationId: activation.id,
    activationNumber: activation.number,
    childId: activation.childId,
    parentId: activation.parentId,
    stopReason: activation.stopReason,
    delivery: activation.delivery,
    finishedAt: activation.settledAt,
    resultSeq: activation.resultSeq,
    ...(progress.get(activation.id) ?? NOT_DELIVERED),
  }));
}

/** By activation. A notice keeps the time at which the inbox accepted it. */
async function readNoticeProgress(
  db: Database,
  parents: Agent[],
): Promise<Map<string, NoticeProgress>> {
  const progress = new Map<string, NoticeProgress>();
  for (const { message, acceptedAt } of parents.flatMap(({ inbox }) => inbox)) {
    const { delivered } = message.notes;
    if (delivered)
      progress.set(delivered.activationId, { ...NOT_DELIVERED, deliveredAt: acceptedAt });
  }

  // Rows stored after this moment are left out, which is what keeps a frozen tree frozen.
  const ends = JSON.stringify(Object.fromEntries(parents.map((p) => [p.id, p.session.lastSeq])));
  const noticeOf = sql<string | null>`${messages.notes} ->> '$.delivered.activationId'`;
  const rows = await runQuery(
    db
      .select({
        parentId: messages.sessionId,
        seq: messages.seq,
        noticeOf,
        at: sql<number>`coalesce(${messages.step} ->> '$.startedAt', ${messages.createdAt})`,
      })
      .from(sql`json_each(${ends}) as parent`)
      .crossJoin(messages)
      .where(
        and(
          eq(messages.sessionId, sql`parent.key`),
          lte(messages.seq, sql`parent.value`),
          or(and(eq(messages.role, "assistant"), isNotNull(messages.step)), isNotNull(noticeOf)),
        ),
      )
      .orderBy(messages.sessionId, sql`${messages.seq} desc`),
  );

  // Each conversation is walked backwards, so the step last seen is the first after a notice.
  let step: (typeof rows)[number] | undefined;
  for (const row of rows) {
    if (row.parentId !== step?.parentId) step = undefined;
    if (row.noticeOf === null) step = row;
    else {
      const read = { readAt: step?.at ?? null, readSeq: step?.seq ?? null };
      progress.set(row.noticeOf, { deliveredAt: row.at, noticeSeq: row.seq, ...read });
    }
  }
  return progress;
}
