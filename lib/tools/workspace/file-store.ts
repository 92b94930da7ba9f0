import { FileProblem, isFileErrorCode, type FileEntry } from "@/lib/domain/files";
import type { Chunks } from "@/lib/util/chunks";
import { isProblem, Problem } from "@/lib/util/problem";

export type Bytes = Uint8Array<ArrayBuffer>;

/** Where a store keeps what is still being written. It is emptied at each start, and not backed up. */
export const STAGING_FOLDER = ".staging";

export interface StorageUsage {
  bytes: number;
  /** Folders included. */
  files: number;
}

export interface WrittenFile {
  size: number;
  /** The SHA-256 of its bytes, in hexadecimal. */
  digest: string;
}

/**
 * One tree of folders and files, which the host supplies. Paths have no `.`, `..` or empty names.
 * Nothing follows a link. A refusal is an error whose `code` is a FileFault.
 */
export interface FileStore {
  /** Null if nothing is there. */
  stat(path: string): Promise<FileEntry | null>;
  /** What is directly in a folder, in any order. */
  list(path: string): Promise<FileEntry[]>;
  /** The file, or its first `maxBytes`. */
  read(path: string, maxBytes: number): Promise<Bytes>;
  /** The file in chunks of up to 1 MB. It is open from the first until the last, or `return`. */
  readChunks(path: string): AsyncGenerator<Bytes, void>;
  /** Copies a file to a path of the machine's own, or answers false if the system cannot. */
  copyOut?(path: string, target: string): Promise<boolean>;
  /** Makes the folders above it. A reader, or a crash, finds the old file or the new one. */
  write(path: string, bytes: Uint8Array): Promise<void>;
  /** Like `write`. If `chunks` throws, so does this, and the old file stays. */
  writeChunks(path: string, chunks: Chunks): Promise<WrittenFile>;
  /** Makes the folders above it too. It may exist already. */
  makeFolder(path: string): Promise<void>;
  /** A file with its mode, or a link as it reads, to a free name in a folder. It skips all else. */
  copy(from: string, to: string): Promise<void>;
  move(from: string, to: string): Promise<void>;
  /** With all that it holds. It need not exist. */
  remove(path: string): Promise<void>;
  /** What is at the path and beneath it. */
  measure(path: string): Promise<StorageUsage>;
  /** Hashes a file piece by piece. */
  digest(path: string): Promise<WrittenFile>;
}

/** Replaces a file store's error, because its message would reveal paths on the server. */
export function rethrowAsFileProblem(path: string): (error: { code?: unknown }) => never {
  return (error) => {
    const { code } = error;
    // Such as a refusal by whatever gave the chunks.
    if (code === undefined && isProblem(error)) throw error;
    if (isFileErrorCode(code)) throw new FileProblem(code, path);
    if (code === "ELOOP") throw new FileProblem("EPERM", path);
    throw new Problem(500, `The file store failed at ${JSON.stringify(path)}: ${String(code)}.`);
  };
}
