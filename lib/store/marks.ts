import { and, eq, inArray, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { sqlList } from "@/lib/db/packed-rows";
import { marks, type MarkRow } from "@/lib/db/schema/marks";
import { sessions, type SessionRow, type StoredMention } from "@/lib/db/schema/trees";
import type { ChatMarks } from "@/lib/domain/chats";
import type { MentionPlace } from "@/lib/domain/mentions";
import type { Shelf } from "@/lib/domain/session";
import type { Agent } from "./tree";

export type MarksLookup = (personId: string, chat: SessionRow) => ChatMarks;

/** What these people have done with these chats. */
export async function readMarks(
  db: Database,
  personIds: readonly string[],
  rootIds: readonly string[],
): Promise<MarksLookup> {
  const rows = await runQuery(
    db
      .select()
      .from(marks)
      // The plus keeps SQLite from walking all of a person's marks instead.
      .where(
        and(inArray(marks.rootId, sqlList(rootIds)), sql`+person_id in ${sqlList(personIds)}`),
      ),
  );
  const byKey = new Map(rows.map((row) => [`${row.personId}/${row.rootId}`, row]));
  return (personId, { id, news }) => {
    const { shelf = "recent", readCount = 0 } = byKey.get(`${personId}/${id}`) ?? {};
    const [first] = unreadMentions(news, personId, readCount);
    return {
      shelf,
      unread: news !== null && news.count > readCount && news.authorId !== personId,
      mentioned: first !== undefined || (news?.mentions[personId] ?? 0) > readCount,
      mention: first ? placeOf(first) : null,
    };
  };
}

function placeOf({ sessionId, messageId, thread }: StoredMention): MentionPlace {
  return { sessionId, messageId, ...(thread && { thread }) };
}

/** How far someone who looks at a session, or a thread, has read: never past a mention elsewhere. */
export async function readCountAfterSeeing(
  db: Database,
  personId: string,
  { id, tree }: Agent,
  threadId?: string,
): Promise<number | undefined> {
  const { root } = tree;
  const { news } = root.session;
  const own = and(eq(marks.rootId, root.id), eq(marks.personId, personId));
  const [row] = await runQuery(db.select().from(marks).where(own));
  const unread = unreadMentions(news, personId, row?.readCount ?? 0);
  const seenId = threadId ?? id;
  const elsewhere = unread.find(({ sessionId, thread }) => (thread?.id ?? sessionId) !== seenId);
  if (seenId === root.id) return elsewhere ? elsewhere.count - 1 : news?.count;
  return unread.findLast(({ count }) => count < (elsewhere?.count ?? Infinity))?.count;
}

function unreadMentions(news: SessionRow["news"], id: string, readCount: number): StoredMention[] {
  return news?.places?.filter(({ personId, count }) => personId === id && count > readCount) ?? [];
}

/** A condition on `sessions`. A chat that a person has never marked is among their recent ones. */
export function onShelf(personId: string, shelf: Shelf, chatId: SQLWrapper = sessions.id): SQL {
  const chatsOn = (shelves: Shelf[]): SQL =>
    sql`(select root_id from marks where person_id = ${personId} and shelf in ${shelves})`;
  return shelf === "recent"
    ? sql`${chatId} not in ${chatsOn(["pinned", "archived"])}`
    : sql`${chatId} in ${chatsOn([shelf])}`;
}

export async function writeMarks(
  db: Database,
  key: Pick<MarkRow, "personId" | "rootId">,
  changes: Partial<Pick<MarkRow, "shelf" | "readCount">>,
): Promise<void> {
  await runQuery(
    db
      .insert(marks)
      .values({ ...key, ...changes })
      .onConflictDoUpdate({
        target: [marks.rootId, marks.personId],
        set: { shelf: changes.shelf, readCount: sql`max(read_count, excluded.read_count)` },
      }),
  );
}

export async function unarchive(db: Database, personIds: string[], rootId: string): Promise<void> {
  const theirs = and(eq(marks.rootId, rootId), inArray(marks.personId, sqlList(personIds)));
  await runQuery(
    db
      .update(marks)
      .set({ shelf: "recent" })
      .where(and(theirs, eq(marks.shelf, "archived"))),
  );
}
