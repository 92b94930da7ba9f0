import type { Attachment } from "@/lib/domain/attachments";
import type { Bytes } from "@/lib/tools/workspace/file-store";

export type UploadSource =
  | { kind: "file"; name: string; bytes: Bytes }
  /** `bytes` is a multipart form, and `type` its content type. */
  | { kind: "folder"; name: string; bytes: Bytes; type: string }
  | { kind: "git"; url: string };

export interface PreparedUpload {
  attachment: Omit<Attachment, "id">;
  /** Keyed by the suffix to the attachment's path: empty, `TEXT_SUFFIX`, or a slash and a path. */
  contents: Map<string, Uint8Array>;
  /** The file or the zip that was uploaded. For any other folder, a zip of its files. */
  original: Bytes;
  /** An image as a model is shown it. */
  picture?: Uint8Array;
}

/** Unpacks an upload and extracts its text, and stores nothing. The platform supplies it. */
export type PrepareUpload = (source: UploadSource, signal: AbortSignal) => Promise<PreparedUpload>;
