import { Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { formatBytes } from "./files";

export const MAX_ATTACHMENTS = 100;
/** A request shows a model no more than this. */
export const MAX_IMAGES_PER_MESSAGE = 20;
/** In base64 it is 5 MB, the most that every provider takes. */
export const MAX_IMAGE_BYTES = 3_750_000;
/** A folder, an unpacked zip or a repository. */
export const MAX_FOLDER_BYTES = 150_000_000;
export const MAX_FOLDER_FILES = 10_000;
/** A folder is not refused for a larger file, which is left out if there is no room for it. */
export const LARGE_FILE_BYTES = 25 * 1024 * 1024;

/** What a person has brought. An `image` is shown to the model; a zip and a clone are folders. */
export interface Attachment {
  id: string;
  kind: "file" | "image" | "folder";
  name: string;
  size: number;
  /** How many files it is. */
  files: number;
  /** It is a document whose text Skein reads, or a folder that holds one. */
  hasText: boolean;
  /** The pages of a PDF, counted from 1, that the model is to see as pictures. */
  scannedPages?: number[];
  /** What could not be read, or was left out. */
  warning?: string;
  /** In the workspace, once it is sent. A share link does not show it. */
  path?: string;
  /** The SHA-256 of what it downloads as. Skein 0.1.0 kept no such copy, and a link does not show it. */
  digest?: string;
}

export function checkFileSize(name: string, bytes: number, maxBytes: number): void {
  if (bytes <= maxBytes) return;
  const limit = `the limit of ${formatBytes(maxBytes)} for a file`;
  throw new Problem(413, `${JSON.stringify(name)} is over ${limit}.`);
}

export function checkFolderSize(files: number, bytes: number): void {
  if (files <= MAX_FOLDER_FILES && bytes <= MAX_FOLDER_BYTES) return;
  const limit =
    files > MAX_FOLDER_FILES ? pluralize(MAX_FOLDER_FILES, "file") : formatBytes(MAX_FOLDER_BYTES);
  throw new Problem(413, `It holds more than ${limit}, which is the limit.`);
}

/** The large files that a folder has no room for, once it has all the smaller ones. */
export function withoutRoom<Sized extends { size: number }>(
  files: Sized[],
  maxFileBytes: number,
): Set<Sized> {
  let bytes = 0;
  return new Set(
    files
      .toSorted((one, other) => one.size - other.size)
      .filter(({ size }) => {
        bytes += size;
        return size > maxFileBytes || (size > LARGE_FILE_BYTES && bytes > MAX_FOLDER_BYTES);
      }),
  );
}

/** Such as "12 files, 3.4 MB". */
export function formatAttachmentSize({ kind, files, size }: Attachment): string {
  return kind === "folder"
    ? `${pluralize(files, "file")}, ${formatBytes(size)}`
    : formatBytes(size);
}

/** The first few, and how many more. */
export function formatShortList(items: string[]): string {
  const more = items.length > 5 ? ` and ${items.length - 5} more` : "";
  return items.slice(0, 5).join(", ") + more;
}
