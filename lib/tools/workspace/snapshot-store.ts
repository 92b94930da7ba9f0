import { and, eq, inArray, like, notExists, notInArray, sql, type SQL } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { runQuery, type Database } from "@/lib/db/connection";
import { sqlList } from "@/lib/db/packed-rows";
import { snapshotHolds as holds } from "@/lib/db/schema/files";
import { shares } from "@/lib/db/schema/shares";
import { baseName, type Snapshot } from "@/lib/domain/files";
import { readShares } from "@/lib/store/shares";
import { newId } from "@/lib/util/ids";
import { SerialQueue } from "@/lib/util/serial-queue";
import { STAGING_FOLDER, type FileStore } from "./file-store";

const FOLDER = ".snapshots";

/** What needs a snapshot. The chat holds its own until it is deleted, and the others can let go. */
export type Holder = "chat" | `link:${string}` | `upload:${string}`;

/**
 * The team's snapshots: one file for each content, and a row for each holder. A row is written
 * before its file and deleted after it, so no crash leaves a file that nothing would remove.
 */
export class SnapshotStore {
  /** So that nothing begins to hold a file while it is being removed. */
  private readonly changes = new SerialQueue();

  constructor(
    private readonly files: FileStore,
    private readonly database: Database,
  ) {}

  placeOf(digest: string): string {
    return `${FOLDER}/${digest}`;
  }

  /** Those of these that a chat holds. */
  heldBy(rootId: string, digests: string[]): Promise<Snapshot[]> {
    return runQuery(
      this.database
        .selectDistinct({ digest: holds.digest, size: holds.size })
        .from(holds)
        .where(and(eq(holds.rootId, rootId), inArray(holds.digest, sqlList(digests)))),
    );
  }

  /** Equal content counts once. */
  async bytesHeldBy(rootId: string): Promise<number> {
    const held = this.database
      .selectDistinct({ digest: holds.digest, size: holds.size })
      .from(holds)
      .where(eq(holds.rootId, rootId))
      .as("held");
    const [row] = await runQuery(
      this.database.select({ bytes: sql<number>`total(${held.size})` }).from(held),
    );
    return row?.bytes ?? 0;
  }

  async hold(rootId: string, holder: Holder, snapshots: Snapshot[]): Promise<void> {
    const pairs = JSON.stringify(snapshots.map(({ digest, size }) => [digest, size]));
    // Without a `where`, SQLite reads `on conflict` as part of a join.
    const rows = sql`select ${rootId}, value ->> 0, ${holder}, value ->> 1 from json_each(${pairs}) where true`;
    await this.changes.run(() =>
      runQuery(this.database.insert(holds).select(rows).onConflictDoNothing()),
    );
  }

  /** Stores the bytes of a held snapshot, unless they are there. `write` gets a free place. */
  async fill(digest: string, write: (draft: string) => Promise<void>): Promise<void> {
    if (await this.files.stat(this.placeOf(digest))) return;
    const draft = `${STAGING_FOLDER}/${newId()}`;
    try {
      await write(draft);
      await this.files.makeFolder(FOLDER);
      await this.files.move(draft, this.placeOf(digest));
    } catch (error) {
      await this.files.remove(draft);
      throw error;
    }
  }

  /** Ends the holds of one holder, or all of a chat's, and removes what nothing else holds. */
  release(rootId: string, holder?: Holder): Promise<void> {
    const { database, files } = this;
    const other = alias(holds, "other");
    const isEnding = (table: typeof holds | typeof other): SQL =>
      sql`(${and(eq(table.rootId, rootId), holder && eq(table.holder, holder))})`;
    const otherHolds = database
      .select({ digest: other.digest })
      .from(other)
      .where(and(eq(other.digest, holds.digest), sql`not ${isEnding(other)}`));
    return this.changes.run(async () => {
      const unneeded = await runQuery(
        database
          .selectDistinct({ digest: holds.digest })
          .from(holds)
          .where(and(isEnding(holds), notExists(otherHolds))),
      );
      for (const { digest } of unneeded) await files.remove(this.placeOf(digest));
      await runQuery(database.delete(holds).where(isEnding(holds)));
    });
  }

  /** Frees what a crash left: the holds of links that do not exist. */
  async sweep(): Promise<void> {
    const living = this.database.select({ holder: sql`'link:' || ${shares.id}` }).from(shares);
    const ended = await runQuery(
      this.database
        .selectDistinct({ rootId: holds.rootId, holder: holds.holder })
        .from(holds)
        .where(and(like(holds.holder, "link:%"), notInArray(holds.holder, living))),
    );
    for (const { rootId, holder } of ended) await this.release(rootId, holder as Holder);
  }

  /**
   * Moves in what Skein 0.1.0 kept beside a chat's files. Rows name those by ids that need not be
   * digests, but that never stand for two contents, so each keeps its id.
   */
  async adoptOldFiles(rootId: string): Promise<void> {
    const folder = `${rootId}/kept`;
    if (!(await this.files.stat(folder))) return;
    const links = await readShares(this.database, rootId);
    await this.files.makeFolder(FOLDER);
    for (const { path, size } of await this.files.list(folder)) {
      const digest = baseName(path);
      const link = links.find(({ files }) => files.some(({ copy }) => copy?.id === digest));
      await this.hold(rootId, link ? `link:${link.id}` : "chat", [{ digest, size }]);
      await this.files.move(path, this.placeOf(digest));
    }
    await this.files.remove(folder);
  }
}
