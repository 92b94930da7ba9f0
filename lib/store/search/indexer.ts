import { between, gt, sql } from "drizzle-orm";
import { Batch, type BulkWrite } from "@/lib/db/batch";
import { runQuery, StorageError, type Database, type Statement } from "@/lib/db/connection";
import { searchEntries, searchWatermark } from "@/lib/db/search-tables";
import { required } from "@/lib/util/assert";
import { yieldToEventLoop, type Clock } from "@/lib/util/clock";
import { errorLogFields } from "@/lib/util/error-log-fields";
import type { Log } from "@/lib/util/log";
import { indexedForm } from "@/lib/util/search-terms";
import type { Store } from "../store";
import { findableText, readDocumentSizes, readSearchDocuments } from "./documents";
import { sessionTag, sliceOf, sliceTag, TITLE_TAG } from "./tags";

/** Indexing waits for a pause in the commits, so that it takes no time from a burst of work. */
const PAUSE_MS = 2_000;
/** But not for ever, since the next search would have to make up for it. */
const MAX_WAITS = 5;

/** A batch ends at whichever it reaches first. */
export interface IndexBatchSize {
  entries: number;
  bytes: number;
}

/** Holds the thread for about as long as a live stream waits between two events. */
const SHORT_BATCH: IndexBatchSize = { entries: 400, bytes: 64_000 };

const insertText: BulkWrite<{ id: number; text: string }> = {
  sql: "insert into search_trigrams (rowid, text) select value ->> 0, value ->> 1 from json_each(?)",
  fields: ["id", "text"],
};

/** Brings the index up to date with the entries: soon after a commit, and before every search. */
export class SearchIndexer {
  private cancelTimer: (() => void) | undefined;
  private isClosed = false;
  private commits = 0;

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    store.writer.onCommit(() => {
      this.commits++;
      this.catchUpSoon();
    });
    // The last process may have left some.
    this.catchUpSoon();
  }

  /** Indexes all that is stored by now, and resolves to the id of the newest entry. */
  async catchUp(): Promise<number> {
    const { database, writer } = this.store;
    const { newestId } = await readProgress(database);
    while (!this.isClosed && (await readProgress(database)).indexedId < newestId) {
      await writer.readThenWrite(() => nextIndexBatch(database, SHORT_BATCH));
      await yieldToEventLoop(this.clock);
    }
    return newestId;
  }

  /** The same for a search, which makes do with what is indexed while nothing can be stored. */
  async catchUpIfPossible(): Promise<number> {
    try {
      return await this.catchUp();
    } catch (error) {
      if (!(error instanceof StorageError)) throw error;
      return (await readProgress(this.store.database)).indexedId;
    }
  }

  /** What is left waits for the next start. */
  close(): void {
    this.isClosed = true;
    this.cancelTimer?.();
  }

  private catchUpSoon(waits = 1): void {
    if (this.isClosed) return;
    const { commits } = this;
    this.cancelTimer ??= this.clock.after(PAUSE_MS, () => {
      this.cancelTimer = undefined;
      if (this.commits > commits && waits < MAX_WAITS) return this.catchUpSoon(waits + 1);
      this.catchUp().catch((error: unknown) => this.log("indexing.failed", errorLogFields(error)));
    });
  }
}

/** Indexes the first entries above the watermark and moves it past them. Empty if there are none. */
export async function nextIndexBatch(db: Database, size: IndexBatchSize): Promise<Statement[]> {
  const { indexedId } = await readProgress(db);
  let lastId = indexedId;
  let room = size.bytes;
  for (const { id, bytes } of await readDocumentSizes(
    db,
    gt(searchEntries.id, indexedId),
    size.entries,
  )) {
    if (room <= 0) break;
    lastId = id;
    room -= bytes;
  }
  if (lastId === indexedId) return [];

  const batch = new Batch();
  for (const source of await readSearchDocuments(
    db,
    between(searchEntries.id, indexedId + 1, lastId),
  )) {
    if (source.text === "") continue;
    const isChatTitle = !source.author && source.sessionId === source.rootId;
    const tags =
      sliceTag(sliceOf(source.id)) + sessionTag(source.sessionId) + (isChatTitle ? TITLE_TAG : "");
    batch.add(insertText, { id: source.id, text: indexedForm(findableText(source)) + tags });
  }
  batch.addStatements([{ sql: "update search_watermark set indexed_id = ?", args: [lastId] }]);
  return batch.statements();
}

async function readProgress(db: Database): Promise<{ indexedId: number; newestId: number }> {
  const newestId = sql<number>`coalesce((select max(id) from ${searchEntries}), 0)`;
  const [progress] = await runQuery(
    db.select({ indexedId: searchWatermark.indexedId, newestId }).from(searchWatermark),
  );
  return required(progress, "a migration stores the watermark's one row");
}
