import type { Attachment } from "@/lib/domain/attachments";
import type { Bytes } from "@/lib/tools/workspace/file-store";

export type Source =
  | { kind: "file"; name: string; bytes: Bytes }
  /** `bytes` is a multipart form, and `type` its content type. */
  | { kind: "folder"; name: string; bytes: Bytes; type: string }
  | { kind: "git"; url: string };

export interface Prepared {
  attachment: Omit<Attachment, "id">;
  /** By what follows the attachment's own path: nothing, `TEXT_SUFFIX`, or a slash and a path. */
  contents: Map<string, Uint8Array>;
  /** An image as a model is shown it. */
  picture?: Uint8Array;
}

/** Unpacks and reads what people bring, and stores nothing. The host supplies it. */
export type Intake = (source: Source, signal: AbortSignal) => Promise<Prepared>;
