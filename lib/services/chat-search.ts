import { and, inArray, sql, type SQL } from "drizzle-orm";
import { readableBy } from "@/lib/access/policy";
import { toSearchHit } from "@/lib/access/projection";
import type { Database } from "@/lib/db/connection";
import { searchEntries } from "@/lib/db/search-tables";
import type { Principal } from "@/lib/domain/principal";
import type { ChatQuery, SearchRequest } from "@/lib/domain/requests";
import type { SearchHit, SearchHitPage } from "@/lib/domain/search";
import { onShelf } from "@/lib/store/marks";
import { pageOf, type Page } from "@/lib/store/queries";
import { displayedText, rootChats, readSearchDocuments } from "@/lib/store/search/documents";
import type { SearchIndexer } from "@/lib/store/search/indexer";
import { IndexSearcher, type SearchQuery } from "@/lib/store/search/searcher";
import { snippetMaker } from "@/lib/store/search/snippet";
import { yieldToEventLoop, type Clock } from "@/lib/util/clock";
import { parseSearchTerms } from "@/lib/util/search-terms";

/** Hits are read this many at a time, since any of them may be very long. */
const HITS_AT_ONCE = 5;

/** Full-text search over all that a principal may read, newest match first. */
export class ChatSearch {
  private readonly finder: IndexSearcher;

  constructor(
    private readonly database: Database,
    private readonly indexer: SearchIndexer,
    private readonly clock: Clock,
  ) {
    this.finder = new IndexSearcher(database, clock);
  }

  async hits(
    principal: Principal,
    { q, before = Infinity, limit }: SearchRequest,
  ): Promise<SearchHitPage> {
    const searchQuery = await this.buildQuery(readableBy(principal, rootChats), q, before);
    const { rows: ids, next } = pageOf(
      await this.finder.findEntries(searchQuery, limit + 1),
      limit,
      String,
    );
    const snippetOf = snippetMaker(searchQuery.terms);
    const hits: SearchHit[] = [];
    while (ids.length > 0) {
      const some = inArray(searchEntries.id, ids.splice(0, HITS_AT_ONCE));
      // Access is checked again, as it may have been taken away since the match.
      const sources = await readSearchDocuments(this.database, and(some, searchQuery.readable));
      hits.push(
        ...sources
          .toReversed()
          .map((source) => toSearchHit(source, snippetOf(displayedText(source)))),
      );
      await yieldToEventLoop(this.clock);
    }
    return { hits, next };
  }

  /** The ids of the chats that match in their title, their messages or their children. */
  async chatIds(principal: Principal, query: ChatQuery): Promise<Page<string>> {
    const { q = "", shelf, before, limit } = query;
    const readable = readableBy(principal, rootChats);
    const listed = shelf
      ? sql`(${readable} and ${onShelf(principal.id, shelf, rootChats.id)})`
      : readable;
    // Every page starts from the newest entry, so that it knows which chats were listed before.
    const searchQuery = {
      ...(await this.buildQuery(listed, q, Infinity)),
      onlyTitles: query.in === "titles",
    };
    const beforeId = before === undefined ? Infinity : Number.parseInt(before);
    const found = await this.finder.findChats(searchQuery, beforeId, limit + 1);
    const { rows, next } = pageOf(found, limit, ([chatId, entryId]) => `${entryId}.${chatId}`);
    return { rows: rows.map(([chatId]) => chatId), next };
  }

  private async buildQuery(readable: SQL, query: string, beforeId: number): Promise<SearchQuery> {
    const newestId = await this.indexer.catchUpIfPossible();
    return { terms: parseSearchTerms(query), readable, fromId: Math.min(newestId, beforeId - 1) };
  }
}
