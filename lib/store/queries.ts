import { and, desc, eq, inArray, isNotNull, isNull, lte, sql, type SQL } from "drizzle-orm";
import type { SQLiteSelect } from "drizzle-orm/sqlite-core";
import { runQuery, type Database } from "@/lib/db/connection";
import { sqlList, packedRow, unpackRows } from "@/lib/db/packed-rows";
import { inbox, messages, sessions } from "@/lib/db/schema/trees";
import type { ActivationRow, MessageRow, SessionRow } from "@/lib/db/schema/trees";
import { workflows } from "@/lib/db/schema/workflows";
import { MAX_PAGE_BYTES } from "@/lib/domain/limits";
import type { MessageView } from "@/lib/domain/message";
import type { ChatQuery } from "@/lib/domain/requests";
import { modelHistoryRangesOf, clipRanges, historyRangesOf } from "./history-ranges";
import type { Agent } from "./tree";

export interface Page<Row> {
  rows: Row[];
  next: string | null;
}

/** `rows` holds one more than the limit if there is a further page. */
export function pageOf<Row>(rows: Row[], limit: number, cursorOf: (row: Row) => string): Page<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { rows: rows.slice(0, limit), next: last ? cursorOf(last) : null };
}

/** Chats, most recently active first, of those that meet `condition`. */
export async function readChats(
  db: Database,
  condition: SQL,
  { before, limit }: ChatQuery,
): Promise<Page<SessionRow>> {
  const filters: SQL[] = [isNull(sessions.parentId), condition];
  if (before) {
    const [time, id] = before.split(".");
    filters.push(sql`(${sessions.updatedAt}, ${sessions.id}) < (${Number(time)}, ${id})`);
  }
  const rows = await runQuery(
    unpackRows(
      db
        .select(packedRow(sessions))
        .from(sessions)
        .where(and(...filters))
        .orderBy(desc(sessions.updatedAt), desc(sessions.id))
        .limit(limit + 1),
    ),
  );
  return pageOf(rows, limit, (row) => `${row.updatedAt}.${row.id}`);
}

/** The chat at the root of a session's tree. */
export async function readChatOf(db: Database, sessionId: string): Promise<SessionRow | undefined> {
  const root = db.select({ id: sessions.rootId }).from(sessions).where(eq(sessions.id, sessionId));
  return (await runQuery(db.select().from(sessions).where(inArray(sessions.id, root))))[0];
}

/** Those of these chats that meet `condition`, in the order given. */
export async function readChatsById(
  db: Database,
  condition: SQL,
  ids: string[],
): Promise<SessionRow[]> {
  const isListed = inArray(sessions.id, sqlList(ids));
  const rows = await runQuery(
    unpackRows(db.select(packedRow(sessions)).from(sessions).where(and(isListed, condition))),
  );
  return rows.toSorted((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

const BYTES = sql<number>`octet_length(${messages.parts})`;

const IN_VIEW: Record<MessageView, SQL> = {
  people: sql`${messages.userVisible}`,
  agent: sql`${messages.agentVisible}`,
  all: sql`(${messages.userVisible} or coalesce(${messages.notes} -> 'delivered', ${messages.notes} -> 'replayed', ${messages.notes} -> 'rowsEnded') is not null)`,
};

/**
 * The newest rows of a view up to `lastSeq`, oldest first, and fewer than `limit` if they are very
 * long. Only the agent's view has what a fork inherited.
 */
export async function readMessages(
  db: Database,
  agent: Agent,
  view: MessageView,
  lastSeq: number,
  limit: number,
  maxBytes = MAX_PAGE_BYTES,
): Promise<Page<MessageRow>> {
  let rows: MessageRow[] = [];
  let room = maxBytes;
  const ranges = view === "agent" ? modelHistoryRangesOf(agent) : historyRangesOf(agent.session);
  for (const { sessionId, throughSeq } of clipRanges(ranges, lastSeq).toReversed()) {
    if (rows.length > limit) break;
    const newest = <Query extends SQLiteSelect>(query: Query): Query =>
      query
        .where(and(eq(messages.sessionId, sessionId), lte(messages.seq, throughSeq), IN_VIEW[view]))
        .orderBy(desc(messages.seq))
        .limit(limit + 1 - rows.length);
    const sizes = await runQuery(newest(db.select({ bytes: BYTES }).from(messages).$dynamic()));
    const excess = sizes.findIndex(({ bytes }) => (room -= bytes) < 0);
    if (excess >= 0) limit = Math.max(1, rows.length + excess);
    const older = newest(db.select(packedRow(messages)).from(messages).$dynamic());
    rows = rows.concat(await runQuery(unpackRows(older)));
  }
  const page = pageOf(rows, limit, (row) => String(row.seq));
  return { ...page, rows: page.rows.toReversed() };
}

/** The rows that hold an activation's result and final text. */
export function readCitedRows(db: Database, activation: ActivationRow): Promise<MessageRow[]> {
  const cited = [activation.textSeq, activation.resultSeq].filter((seq) => seq !== null);
  return runQuery(
    db
      .select()
      .from(messages)
      .where(and(eq(messages.sessionId, activation.childId), inArray(messages.seq, cited))),
  );
}

export async function wasInputAccepted(
  db: Database,
  sessionId: string,
  id: string,
): Promise<boolean> {
  const receipts = await runQuery(
    db
      .select({ id: inbox.id })
      .from(inbox)
      .where(and(eq(inbox.sessionId, sessionId), eq(inbox.id, id))),
  );
  return receipts.length > 0;
}

export async function findMessageSeq(
  db: Database,
  sessionId: string,
  id: string,
): Promise<number | null> {
  const [found] = await runQuery(
    db
      .select({ seq: messages.seq })
      .from(messages)
      .where(and(eq(messages.sessionId, sessionId), eq(messages.id, id)))
      .orderBy(desc(messages.seq))
      .limit(1),
  );
  return found?.seq ?? null;
}

export async function findChatByInputId(
  db: Database,
  ownerId: string,
  inputId: string,
): Promise<string | undefined> {
  // A cross join fixes the order: one look-up for each chat, not a scan of all input.
  const [chat] = await runQuery(
    db
      .select({ id: sessions.id })
      .from(sessions)
      .crossJoin(inbox)
      .where(
        and(
          isNull(sessions.parentId),
          eq(sessions.ownerId, ownerId),
          eq(inbox.sessionId, sessions.id),
          eq(inbox.id, inputId),
        ),
      )
      .limit(1),
  );
  return chat?.id;
}

/** The chats in whose tree some session has a turn open, or talk that a stop left in its inbox. */
export async function readUnfinishedRoots(db: Database): Promise<string[]> {
  const rows = await runQuery(
    db
      .selectDistinct({ rootId: sessions.rootId })
      .from(sessions)
      .where(sql`${sessions.phase} <> 'idle'`)
      .union(
        db.select({ rootId: sessions.rootId }).from(sessions).where(isNotNull(sessions.capPause)),
      )
      .union(
        db
          .select({ rootId: workflows.rootId })
          .from(workflows)
          .where(sql`status = 'running'`),
      )
      .union(
        db
          .select({ rootId: inbox.rootId })
          .from(inbox)
          .where(sql`message is not null and message ->> '$.notes.talk'`),
      ),
  );
  return rows.map((row) => row.rootId);
}
