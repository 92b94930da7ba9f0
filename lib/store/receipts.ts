import { and, eq, isNotNull, lte, or, sql } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { messages } from "@/lib/db/schema/trees";
import { covers } from "@/lib/domain/cuts";
import type { Compaction, Truncation } from "@/lib/domain/message";
import type { Receipt } from "@/lib/domain/receipts";
import { createReadTracker, NOTICE_ACTIVATION_ID, NOTICES_IN_PASS } from "./notice-reads";
import { type Agent, type ChildAgent, isSettled } from "./tree";

type NoticeProgress = Pick<
  Receipt,
  "deliveredAt" | "noticeSeq" | "readAt" | "readSeq" | "shortened"
>;

/** A notice, a reply or a compaction, without its words. */
interface Outline {
  parentId: string;
  seq: number;
  at: number;
  noticeOf: string | null;
  noticesInPass: string[] | null;
  compaction: Compaction | null;
}

const NOT_DELIVERED: NoticeProgress = {
  deliveredAt: null,
  noticeSeq: null,
  readAt: null,
  readSeq: null,
  shortened: false,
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
  const compaction = sql`${messages.notes} -> '$.compaction'`;
  const rows: Outline[] = await runQuery(
    db
      .select({
        parentId: messages.sessionId,
        seq: messages.seq,
        noticeOf: NOTICE_ACTIVATION_ID,
        noticesInPass: sql`${NOTICES_IN_PASS}`.mapWith(
          (json: string) => JSON.parse(json) as string[],
        ),
        compaction: sql`${compaction}`.mapWith((json: string) => JSON.parse(json) as Compaction),
        at: sql<number>`coalesce(${messages.step} ->> '$.startedAt', ${messages.createdAt})`,
      })
      .from(sql`json_each(${ends}) as parent`)
      .crossJoin(messages)
      .where(
        and(
          eq(messages.sessionId, sql`parent.key`),
          lte(messages.seq, sql`parent.value`),
          or(isNotNull(messages.step), isNotNull(NOTICE_ACTIVATION_ID), isNotNull(compaction)),
        ),
      )
      .orderBy(messages.sessionId, messages.seq),
  );

  const byParent = new Map(parents.map(({ id }): [string, Outline[]] => [id, []]));
  for (const row of rows) byParent.get(row.parentId)?.push(row);
  return new Map([...progress, ...[...byParent.values()].flatMap(progressIn)]);
}

/** Of the notices in one conversation. */
function progressIn(rows: Outline[]): [activationId: string, NoticeProgress][] {
  const readBy = createReadTracker();
  const replies = new Map<string, Outline & { cuts: Truncation[] }>();
  let cuts: Truncation[] = [];
  for (const row of rows) {
    cuts = row.compaction?.cuts ?? cuts;
    const isReply = row.noticeOf === null && row.compaction === null;
    for (const activationId of readBy({ ...row, isReply }))
      replies.set(activationId, { ...row, cuts });
  }
  return rows.flatMap(({ noticeOf, seq, at }) => {
    if (noticeOf === null) return [];
    const reply = replies.get(noticeOf);
    const read = { readAt: reply?.at ?? null, readSeq: reply?.seq ?? null };
    const shortened = reply?.cuts.some((cut) => covers(cut, seq)) ?? false;
    return [[noticeOf, { deliveredAt: at, noticeSeq: seq, ...read, shortened }]];
  });
}
