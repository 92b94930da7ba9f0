// A branch holds only its own rows. Those before them stay with the chats that wrote them.
import { and, eq, or, sql, type SQL } from "drizzle-orm";
import { answerTo, type Database } from "./connection";
import { packed, unpacked } from "./packed";
import { messages, sessions, type SessionRow, type Stretch } from "./schema/trees";
import type { Agent } from "./tree";

/** Where the rows of a session's conversation are, oldest first, without what a fork inherited. */
export function stretchesOf({ id, lastSeq, branch }: SessionRow): Stretch[] {
  return [...(branch?.sources ?? []), { sessionId: id, throughSeq: lastSeq }];
}

/** The same with what a fork inherited: all that its model reads. */
export function agentStretchesOf({ session, parent }: Agent): Stretch[] {
  const above = parent && session.inheritedSeq > 0 ? agentStretchesOf(parent) : [];
  return [...cutAt(above, session.inheritedSeq), ...stretchesOf(session)];
}

/** Shortens the ranges so that they end at row `seq`. */
export function cutAt(stretches: Stretch[], seq: number): Stretch[] {
  return stretches
    .map(({ sessionId, throughSeq }) => ({ sessionId, throughSeq: Math.min(throughSeq, seq) }))
    .filter(({ throughSeq }, at, all) => throughSeq > (all[at - 1]?.throughSeq ?? 0));
}

/** The session that wrote row `seq` of this one's conversation, or that will write it. */
export function writerOf(session: SessionRow, seq: number): string {
  const source = session.branch?.sources.find(({ throughSeq }) => throughSeq >= seq);
  return source?.sessionId ?? session.id;
}

/** A SQL condition that matches the messages in these ranges. */
export function isWithin(stretches: Stretch[]): SQL {
  const ends = JSON.stringify(
    Object.fromEntries(stretches.map(({ sessionId, throughSeq }) => [sessionId, throughSeq])),
  );
  return sql`${messages.sessionId} in (select key from json_each(${ends}))
    and ${messages.seq} <= (select value from json_each(${ends}) where key = ${messages.sessionId})`;
}

/** The session whose call this is, if its answer lies in these ranges. */
export async function readCaller(
  db: Database,
  stretches: Stretch[],
  callId: string,
): Promise<string | undefined> {
  const [row] = await answerTo(
    db
      .select({ sessionId: messages.sessionId })
      .from(messages)
      .where(and(isWithin(stretches), sql`${messages.parts} ->> '$[0].callId' = ${callId}`))
      .limit(1),
  );
  return row?.sessionId;
}

/** A first chat and all that branched from it, oldest first, of those that meet `condition`. */
export function readFamily(db: Database, chat: SessionRow, condition: SQL): Promise<SessionRow[]> {
  const familyId = chat.familyId ?? chat.id;
  return answerTo(
    unpacked(
      db
        .select(packed(sessions))
        .from(sessions)
        .where(and(or(eq(sessions.id, familyId), eq(sessions.familyId, familyId)), condition))
        .orderBy(sessions.createdAt),
    ),
  );
}
