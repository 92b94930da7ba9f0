import { and, desc, eq, isNull, sql, type SQL } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { sessions } from "@/lib/db/schema/trees";
import { searchEntries } from "@/lib/db/search-tables";
import { yieldToEventLoop, type Clock } from "@/lib/util/clock";
import type { SearchTerm } from "@/lib/util/search-terms";
import { rootChats, ENTRY_CHAT_JOIN } from "./documents";
import { sessionTag, sliceOf, sliceTag, TITLE_TAG } from "./tags";

/** Up to this many readable sessions, a search is narrowed to them, to skip others' matches. */
const FEW_SESSIONS = 1_000;
/** Past this many sessions in one statement, naming them costs more than it saves. */
const MAX_SESSION_TAGS = 128;
const MAX_SLICES_AT_ONCE = 4;

export interface SearchQuery {
  terms: SearchTerm[];
  onlyTitles?: boolean;
  /** Which `chats` may be searched. */
  readable: SQL;
  /** The entry to begin at, going back. */
  fromId: number;
}

/** The first and the last entry of a session. */
interface SessionSpan {
  sessionId: string;
  firstId: number;
  lastId: number;
}

/** Looks through the index from the newest entry back, one short statement at a time. */
export class IndexSearcher {
  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
  ) {}

  /** The ids of the first `count` entries that match. */
  async findEntries(query: SearchQuery, count: number): Promise<number[]> {
    const ids: number[] = [];
    for await (const matches of this.matchConditions(query)) {
      const rows = await runQuery(
        this.db
          .select({ id: searchEntries.id })
          .from(searchEntries)
          .crossJoin(sessions)
          .crossJoin(rootChats)
          .where(and(matches, ENTRY_CHAT_JOIN, query.readable))
          .orderBy(desc(searchEntries.id))
          .limit(count - ids.length),
      );
      if (ids.push(...rows.map((row) => row.id)) === count) break;
    }
    return ids;
  }

  /** The first `count` chats whose newest match is older than `beforeId`, and that match. */
  async findChats(
    query: SearchQuery,
    beforeId: number,
    count: number,
  ): Promise<[string, number][]> {
    const seen = new Set<string>();
    const found: [string, number][] = [];
    for await (const matches of this.matchConditions(query)) {
      for (const { rootId, newestId } of await this.chatsIn(matches, query.readable)) {
        if (seen.has(rootId)) continue;
        seen.add(rootId);
        if (newestId < beforeId && found.push([rootId, newestId]) === count) return found;
      }
    }
    return found;
  }

  private chatsIn(matches: SQL, readable: SQL): Promise<{ rootId: string; newestId: number }[]> {
    const bySession = this.db
      .select({
        sessionId: searchEntries.sessionId,
        id: sql`max(${searchEntries.id})`.as("newest_id"),
      })
      .from(searchEntries)
      .where(matches)
      .groupBy(sql`+${searchEntries.sessionId}`)
      .as("by_session");
    const newestId = sql<number>`max(${bySession.id})`;
    return runQuery(
      this.db
        .select({ rootId: rootChats.id, newestId })
        .from(bySession)
        .crossJoin(sessions)
        .crossJoin(rootChats)
        .where(
          and(eq(sessions.id, bySession.sessionId), eq(rootChats.id, sessions.rootId), readable),
        )
        .groupBy(rootChats.id)
        .orderBy(desc(newestId)),
    );
  }

  /** For each group of slices, newest first, the condition that its matching entries meet. */
  private async *matchConditions({
    terms,
    onlyTitles,
    readable,
    fromId,
  }: SearchQuery): AsyncGenerator<SQL> {
    if (terms.length === 0) return;
    const wanted = terms.map((term) => quoted(term.phrase));
    if (onlyTitles) wanted.push(quoted(TITLE_TAG));
    const spans = await this.spansIfFew(readable);
    for (const slices of sliceGroupsFrom(sliceOf(fromId))) {
      const [oldest, newest] = [Math.min(...slices), Math.max(...slices)];
      const here = spans?.filter(
        ({ firstId, lastId }) => sliceOf(firstId) <= newest && oldest <= sliceOf(lastId),
      );
      if (here?.length === 0) continue;
      // A range of row ids would not do: FTS5 looks for a next match before it checks the range.
      const parts = [anyOf(slices.map(sliceTag)), ...wanted];
      if (here && here.length <= MAX_SESSION_TAGS) {
        parts.push(anyOf(here.map((span) => sessionTag(span.sessionId))));
      }
      // FTS5 reads forwards several times faster than backwards, so the order is left to the caller.
      yield sql`${searchEntries.id} in (select rowid from search_trigrams(${parts.join(" AND ")})
        where +rowid <= ${fromId})`;
      await yieldToEventLoop(this.clock);
    }
  }

  private async spansIfFew(readable: SQL): Promise<SessionSpan[] | undefined> {
    const theirs = this.db
      .select({ sessionId: sessions.id })
      .from(rootChats)
      .crossJoin(sessions)
      .where(and(isNull(rootChats.parentId), readable, eq(sessions.rootId, rootChats.id)))
      .limit(FEW_SESSIONS + 1)
      .as("theirs");
    const [all] = await runQuery(this.db.select({ count: sql<number>`count(*)` }).from(theirs));
    if (all && all.count > FEW_SESSIONS) return undefined;
    const edge = (pick: SQL): SQL<number> =>
      sql`(select ${pick}(id) from ${searchEntries} where session_id = theirs.id)`;
    return runQuery(
      this.db
        .select({ sessionId: theirs.sessionId, firstId: edge(sql`min`), lastId: edge(sql`max`) })
        .from(theirs),
    );
  }
}

/** A common word fills its page from the first slices. For a rare one, fewer statements cost less. */
function* sliceGroupsFrom(newest: number): Generator<number[]> {
  for (let size = 1; newest >= 0; size = Math.min(2 * size, MAX_SLICES_AT_ONCE)) {
    yield Array.from({ length: Math.min(size, newest + 1) }, (_, back) => newest - back);
    newest -= size;
  }
}

function anyOf(tags: string[]): string {
  return `(${tags.map(quoted).join(" OR ")})`;
}

/** FTS5 reads no syntax inside a string. */
function quoted(phrase: string): string {
  return `"${phrase.replaceAll('"', '""')}"`;
}
