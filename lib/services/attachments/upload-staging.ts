import { and, eq, lt, sql, type SQL } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { uploads, type UploadPlacement, type UploadRow } from "@/lib/db/schema/uploads";
import type { Attachment } from "@/lib/domain/attachments";
import { formatBytes } from "@/lib/domain/files";
import type { ByteSource } from "@/lib/tools/documents/content";
import {
  rethrowAsFileProblem,
  STAGING_FOLDER,
  type FileStore,
} from "@/lib/tools/workspace/file-store";
import type { Chunks } from "@/lib/util/chunks";
import type { Clock } from "@/lib/util/clock";
import { Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";

const KEPT_MS = 24 * 3_600_000;
const MAX_UNSENT = 1_000;
const MAX_UNSENT_BYTES = 1_000_000_000;
const WRITES_AT_ONCE = 16;
const FOLDER = ".uploads";

/** The file or the folder, the zip that a folder downloads as, and an image as a model is shown it. */
type UploadPart = "content" | "original" | "picture";

/** An upload that is still coming in. */
export class UploadDraft {
  private readonly rethrow = rethrowAsFileProblem("upload");

  constructor(
    private readonly files: FileStore,
    private readonly folder: string,
  ) {}

  async writeChunks(
    part: UploadPart,
    chunks: Chunks,
  ): Promise<{ digest: string; source: ByteSource }> {
    const { files } = this;
    const place = `${this.folder}/${part}`;
    const { digest, size } = await files.writeChunks(place, chunks).catch(this.rethrow);
    const read: ByteSource["read"] = (maxBytes) => files.read(place, maxBytes).catch(this.rethrow);
    return { digest, source: { size, read, readChunks: () => files.readChunks(place) } };
  }

  /** It ends only when no write is under way, so that the draft can be removed. */
  async writeAll(
    writes: [UploadPart | `content/${string}`, Uint8Array][],
    signal: AbortSignal,
  ): Promise<void> {
    const writeOn = async (): Promise<void> => {
      for (let next; (next = writes.pop());) {
        await this.files.write(`${this.folder}/${next[0]}`, next[1]).catch(this.rethrow);
        signal.throwIfAborted();
      }
    };
    const outcomes = await Promise.allSettled(Array.from({ length: WRITES_AT_ONCE }, writeOn));
    const failure = outcomes.find((outcome) => outcome.status === "rejected");
    if (failure) throw failure.reason;
  }
}

/** Uploads that wait for a message. They lie beside the workspaces, where no agent reaches. */
export class UploadStaging {
  constructor(
    private readonly files: FileStore,
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly newId: () => string,
  ) {}

  pathOf(id: string, part: UploadPart): string {
    return `${folderFor(id)}/${part}`;
  }

  /** Keeps what `receive` writes, if it succeeds and its owner has room. */
  async add(
    ownerId: string,
    receive: (draft: UploadDraft) => Promise<Omit<Attachment, "id">>,
  ): Promise<Attachment> {
    const { files } = this;
    const id = this.newId();
    const draft = `${STAGING_FOLDER}/${id}`;
    try {
      const attachment = { id, ...(await receive(new UploadDraft(files, draft))) };
      const { bytes } = await files.measure(draft);
      await this.checkQuota(ownerId, bytes);
      const row = { id, ownerId, createdAt: this.clock.now(), bytes, attachment };
      await runQuery(this.database.insert(uploads).values(row));
      await files.makeFolder(FOLDER);
      await files.move(draft, folderFor(id));
      return attachment;
    } finally {
      await files.remove(draft);
    }
  }

  async find(ownerId: string, id: string): Promise<UploadRow | undefined> {
    return (await this.where(eq(uploads.ownerId, ownerId), eq(uploads.id, id)))[0];
  }

  async setPlacement(id: string, placement: UploadPlacement | null): Promise<void> {
    await runQuery(this.database.update(uploads).set({ placement }).where(eq(uploads.id, id)));
  }

  async remove(id: string): Promise<void> {
    await this.files.remove(folderFor(id));
    await runQuery(this.database.delete(uploads).where(eq(uploads.id, id)));
  }

  async removeExpired(): Promise<void> {
    const expired = await this.where(lt(uploads.createdAt, this.clock.now() - KEPT_MS));
    for (const { id } of expired) await this.remove(id);
  }

  private where(...conditions: SQL[]): Promise<UploadRow[]> {
    return runQuery(
      this.database
        .select()
        .from(uploads)
        .where(and(...conditions)),
    );
  }

  private async checkQuota(ownerId: string, more: number): Promise<void> {
    const [held = { count: 0, bytes: 0 }] = await runQuery(
      this.database
        .select({ count: sql<number>`count(*)`, bytes: sql<number>`total(${uploads.bytes})` })
        .from(uploads)
        .where(eq(uploads.ownerId, ownerId)),
    );
    if (held.count < MAX_UNSENT && held.bytes + more <= MAX_UNSENT_BYTES) return;
    const limit = `${pluralize(MAX_UNSENT, "upload")} or ${formatBytes(MAX_UNSENT_BYTES)}`;
    throw new Problem(429, `At most ${limit} can wait to be sent. Send or remove some first.`);
  }
}

function folderFor(id: string): string {
  return `${FOLDER}/${id}`;
}
