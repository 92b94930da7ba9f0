// A branch holds only its own rows. Those before them stay with the chats that wrote them.
import { and, eq, or, sql, type SQL } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { packedRow, unpackRows } from "@/lib/db/packed-rows";
import { messages, sessions, type SessionRow, type HistoryRange } from "@/lib/db/schema/trees";
import type { Agent } from "./tree";

/** Where the rows of a session's conversation are, oldest first, without what a fork inherited. */
export function historyRangesOf({ id, lastSeq, branch }: SessionRow): HistoryRange[] {
  return [...(branch?.sources ?? []), { sessionId: id, throughSeq: lastSeq }];
}

/** The same with what a fork inherited: all that its model reads. */
export function modelHistoryRangesOf({ session, parent }: Agent): HistoryRange[] {
  const above = parent && session.inheritedSeq > 0 ? modelHistoryRangesOf(parent) : [];
  return [...clipRanges(above, session.inheritedSeq), ...historyRangesOf(session)];
}

/** Shortens the ranges so that they end at row `seq`. */
export function clipRanges(ranges: HistoryRange[], seq: number): HistoryRange[] {
  return ranges
    .map(({ sessionId, throughSeq }) => ({ sessionId, throughSeq: Math.min(throughSeq, seq) }))
    .filter(({ throughSeq }, at, all) => throughSeq > (all[at - 1]?.throughSeq ?? 0));
}

/** The session that wrote row `seq` of this one's conversation, or that will write it. */
export function owningSessionId(session: SessionRow, seq: number): string {
  const source = session.branch?.sources.find(({ throughSeq }) => throughSeq >= seq);
  return source?.sessionId ?? session.id;
}

/** A SQL condition that matches the messages in these ranges. */
export function inHistoryRanges(ranges: HistoryRange[]): SQL {
  const ends = JSON.stringify(
    Object.fromEntries(ranges.map(({ sessionId, throughSeq }) => [sessionId, throughSeq])),
  );
  return sql`${messages.sessionId} in (select key from json_each(${ends}))
    and ${messages.seq} <= (select value from json_each(${ends}) where key = ${messages.sessionId})`;
}

/** The session whose call this is, if its answer lies in these ranges. */
export async function readCallingSessionId(
  db: Database,
  ranges: HistoryRange[],
  callId: string,
): Promise<string | undefined> {
  const [row] = await runQuery(
    db
      .select({ sessionId: messages.sessionId })
      .from(messages)
      .where(and(inHistoryRanges(ranges), sql`${messages.parts} ->> '$[0].callId' = ${callId}`))
      .limit(1),
  );
  return row?.sessionId;
}

/** A first chat and all that branched from it, oldest first, of those that meet `condition`. */
export function readBranchFamily(
  db: Database,
  chat: SessionRow,
  condition?: SQL,
): Promise<SessionRow[]> {
  const familyId = chat.familyId ?? chat.id;
  return runQuery(
    unpackRows(
      db
        .select(packedRow(sessions))
        .from(sessions)
        .where(and(or(eq(sessions.id, familyId), eq(sessions.familyId, familyId)), condition))
        .orderBy(sessions.createdAt),
    ),
  );
}

/** The branch of this chat's family that was made by the request with this key. */
export async function findBranchByKey(
  db: Database,
  chat: SessionRow,
  requestKey: string,
): Promise<SessionRow | undefined> {
  const hasKey = sql`${sessions.branch} ->> 'requestKey' = ${requestKey}`;
  const [branch] = await readBranchFamily(db, chat, hasKey);
  return branch;
}
