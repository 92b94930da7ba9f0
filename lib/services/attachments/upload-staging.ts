import { and, eq, lt, sql, type SQL } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { uploads, type UploadPlacement, type UploadRow } from "@/lib/db/schema/uploads";
import type { Attachment } from "@/lib/domain/attachments";
import { formatBytes } from "@/lib/domain/files";
import { rethrowAsFileProblem, type FileStore } from "@/lib/tools/workspace/file-store";
import type { Clock } from "@/lib/util/clock";
import { digestOfBytes } from "@/lib/util/digest";
import { Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import type { PreparedUpload } from "./prepare-upload";

const KEPT_MS = 24 * 3_600_000;
const MAX_UNSENT = 1_000;
const MAX_UNSENT_BYTES = 1_000_000_000;
const WRITES_AT_ONCE = 16;

/** Uploads that wait for a message. They lie beside the workspaces, where no agent reaches. */
export class UploadStaging {
  constructor(
    private readonly files: FileStore,
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly newId: () => string,
  ) {}

  pathOf(id: string, part: "content" | "original" | "picture"): string {
    return `${folderFor(id)}/${part}`;
  }

  async add(ownerId: string, prepared: PreparedUpload, signal: AbortSignal): Promise<Attachment> {
    const id = this.newId();
    const attachment = {
      id,
      ...prepared.attachment,
      digest: await digestOfBytes(prepared.original),
    };
    const writes = [...prepared.contents].map(([suffix, content]) => ({
      place: this.pathOf(id, "content") + suffix,
      content,
    }));
    writes.push({ place: this.pathOf(id, "original"), content: prepared.original });
    if (prepared.picture) {
      writes.push({ place: this.pathOf(id, "picture"), content: prepared.picture });
    }
    const bytes = writes.reduce((sum, { content }) => sum + content.length, 0);
    await this.checkQuota(ownerId, bytes);
    const row = { id, ownerId, createdAt: this.clock.now(), bytes, attachment };
    await runQuery(this.database.insert(uploads).values(row));

    const writeOn = async (): Promise<void> => {
      for (let next; (next = writes.pop());) {
        await this.files
          .write(next.place, next.content)
          .catch(rethrowAsFileProblem(attachment.name));
        signal.throwIfAborted();
      }
    };
    const outcomes = await Promise.allSettled(Array.from({ length: WRITES_AT_ONCE }, writeOn));
    const failure = outcomes.find((outcome) => outcome.status === "rejected");
    if (!failure) return attachment;
    await this.remove(id);
    throw failure.reason;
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
  return `.uploads/${id}`;
}
