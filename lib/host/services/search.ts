import { and, inArray, type SQL } from "drizzle-orm";
import { readableBy } from "@/lib/access/policy";
import { hitFrom } from "@/lib/access/projection";
import { letOthersRun, type Clock } from "@/lib/domain/clock";
import type { Log } from "@/lib/domain/log";
import { withoutMarks } from "@/lib/domain/plain-text";
import type { Principal } from "@/lib/domain/principal";
import type { ChatQuery, HitQuery } from "@/lib/domain/requests";
import type { Hit, HitPage } from "@/lib/domain/search";
import { onShelf } from "@/lib/store/marks";
import { pageOf, type Page } from "@/lib/store/queries";
import { Finder, type Quest } from "@/lib/store/search/finder";
import { termsOf } from "@/lib/store/search/folding";
import { Indexer } from "@/lib/store/search/indexer";
import { snippetMaker } from "@/lib/store/search/snippet";
import { chats, readSources, type Source } from "@/lib/store/search/sources";
import { entries } from "@/lib/store/search/tables";
import type { Store } from "@/lib/store/store";

/** Hits are read this many at a time, since any of them may be very long. */
const HITS_AT_ONCE = 5;

/** Full-text search over all that a principal may read, newest match first. */
export class Search {
  private readonly indexer: Indexer;
  private readonly finder: Finder;

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    log: Log,
  ) {
    this.indexer = new Indexer(store, clock, log);
    this.finder = new Finder(store.database, clock);
  }

  async hits(principal: Principal, { q, before = Infinity, limit }: HitQuery): Promise<HitPage> {
    const quest = await this.quest(readableBy(principal, chats), q, before);
    const { rows: ids, next } = pageOf(await this.finder.entries(quest, limit + 1), limit, String);
    const snippetOf = snippetMaker(quest.terms);
    const hits: Hit[] = [];
    while (ids.length > 0) {
      const some = inArray(entries.id, ids.splice(0, HITS_AT_ONCE));
      // Access is checked again, as it may have been taken away since the match.
      const sources = await readSources(this.store.database, and(some, quest.readable));
      hits.push(
        ...sources.toReversed().map((source) => hitFrom(source, snippetOf(asDrawn(source)))),
      );
      await letOthersRun(this.clock);
    }
    return { hits, next };
  }

  /** The ids of the chats that match in their title, their messages or their children. */
  async chatIds(principal: Principal, query: ChatQuery): Promise<Page<string>> {
    const { q = "", shelf, before, limit } = query;
    const listed = and(
      readableBy(principal, chats),
      shelf && onShelf(principal.id, shelf, chats.id),
    )!;
    // Every page starts from the newest entry, so that it knows which chats were listed before.
    const quest = { ...(await this.quest(listed, q, Infinity)), onlyTitles: query.in === "titles" };
    const beforeId = before === undefined ? Infinity : Number.parseInt(before);
    const found = await this.finder.chats(quest, beforeId, limit + 1);
    const { rows, next } = pageOf(found, limit, ([chatId, entryId]) => `${entryId}.${chatId}`);
    return { rows: rows.map(([chatId]) => chatId), next };
  }

  close(): void {
    this.indexer.close();
  }

  private async quest(readable: SQL, query: string, beforeId: number): Promise<Quest> {
    const newestId = await this.indexer.catchUpIfPossible();
    return { terms: termsOf(query), readable, fromId: Math.min(newestId, beforeId - 1) };
  }
}

/** The page draws an agent's words as Markdown, and a person's as they were typed. */
function asDrawn({ author, text }: Source): string {
  return author?.kind === "agent" ? withoutMarks(text) : text;
}
