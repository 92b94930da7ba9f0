import { checkFolderSize, type Attachment } from "@/lib/domain/attachments";
import { extensionOf } from "@/lib/domain/files";
import type { Documents } from "@/lib/tools/documents/documents";
import { collectBytes, type Chunks } from "@/lib/util/chunks";
import { zipChunks } from "@/lib/util/zip";
import { safeName } from "./file-names";
import { inspectFile, inspectFolder, joinWarnings } from "./inspection";
import type { PackedUpload, UnpackUpload, UploadSource } from "./upload-source";
import type { UploadDraft } from "./upload-staging";

type Received = Omit<Attachment, "id">;

/** Writes one upload into its draft, and describes it. A single file is never held whole for this. */
export class UploadReceiver {
  constructor(
    private readonly deps: { documents: Documents; unpackUpload: UnpackUpload },
    private readonly draft: UploadDraft,
    private readonly signal: AbortSignal,
  ) {}

  async receive(source: UploadSource): Promise<Received> {
    if (source.kind === "git") return this.folder(source);
    const { name, chunks } = source;
    if (source.kind === "folder") {
      const bytes = await collectBytes(chunks);
      return this.folder({ kind: "folder", name, type: source.type, bytes });
    }
    return extensionOf(name) === "zip" ? this.zip(name, chunks) : this.file(name, chunks);
  }

  private async file(name: string, chunks: Chunks): Promise<Received> {
    const { digest, source } = await this.draft.writeChunks("content", chunks);
    const { picture, ...found } = await inspectFile(source, this.deps.documents, this.signal);
    if (picture) await this.draft.writeAll([["picture", picture]], this.signal);
    return { ...found, name: safeName(name), size: source.size, files: 1, digest };
  }

  private async zip(name: string, chunks: Chunks): Promise<Received> {
    const { digest, source } = await this.draft.writeChunks("original", chunks);
    checkFolderSize(0, source.size);
    return this.folder({ kind: "zip", name, bytes: await source.read(source.size) }, digest);
  }

  /** A folder downloads as the zip that it came in, or else as one of its files. */
  private async folder(packed: PackedUpload, zipDigest?: string): Promise<Received> {
    const { deps, draft, signal } = this;
    const { name, files, warning } = await deps.unpackUpload(packed, signal);
    const found = await inspectFolder(files, deps.documents, signal);
    await draft.writeAll(
      [...files].map(([path, bytes]) => [`content/${path}`, bytes]),
      signal,
    );
    const modifiedAt = Date.now();
    const entries = [...files].map(([path, bytes]) => ({ name: path, modifiedAt, bytes }));
    return {
      ...found,
      name: safeName(name),
      size: entries.reduce((sum, { bytes }) => sum + bytes.length, 0),
      files: files.size,
      warning: joinWarnings(warning, found.warning),
      digest: zipDigest ?? (await draft.writeChunks("original", zipChunks(entries))).digest,
    };
  }
}
