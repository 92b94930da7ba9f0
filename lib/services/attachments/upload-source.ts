import type { Bytes } from "@/lib/tools/workspace/file-store";
import type { Chunks } from "@/lib/util/chunks";

/** Its chunks are taken only once there is room for one more upload. */
export type UploadSource =
  | { kind: "file"; name: string; chunks: Chunks }
  /** `chunks` is a multipart form, and `type` its content type. */
  | { kind: "folder"; name: string; chunks: Chunks; type: string }
  | { kind: "git"; url: string };

/** An upload of many files. */
export type PackedUpload =
  | { kind: "zip"; name: string; bytes: Bytes }
  | { kind: "folder"; name: string; bytes: Bytes; type: string }
  | { kind: "git"; url: string };

/** The files of a folder, a zip or a repository, by their paths within it. */
export interface FileBundle {
  files: Map<string, Bytes>;
  warning?: string;
}

/** It stores nothing. The platform supplies it. */
export type UnpackUpload = (
  packed: PackedUpload,
  signal: AbortSignal,
) => Promise<FileBundle & { name: string }>;
