import { Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { extensionOf, formatBytes } from "./files";

export const MAX_UPLOAD_BYTES = 25 * 1024 * 1024;
export const MAX_ATTACHMENTS = 100;
/** A request shows a model no more than this. */
export const MAX_IMAGES_PER_MESSAGE = 20;
/** In base64 it is 5 MB, the most that every provider takes. */
export const MAX_IMAGE_BYTES = 3_750_000;
/** A folder, an unpacked zip or a repository. */
export const MAX_FOLDER_BYTES = 100_000_000;
export const MAX_FOLDER_FILES = 10_000;

/** What a person has brought. An `image` is shown to the model; a zip and a clone are folders. */
export interface Attachment {
  id: string;
  kind: "file" | "image" | "folder";
  name: string;
  size: number;
  /** How many files it is, without the texts that Skein made. */
  files: number;
  /** A text that Skein made lies beside the file, under its name and `TEXT_SUFFIX`. */
  hasText: boolean;
  /** What could not be read, or was left out. */
  warning?: string;
  /** In the workspace, once it is sent. A share link does not show it. */
  path?: string;
  /** The SHA-256 of what it downloads as. Skein 0.1.0 kept no such copy, and a link does not show it. */
  digest?: string;
}

export const TEXT_SUFFIX = ".txt";

const DOCUMENT_TYPES = ["pdf", "docx", "xlsx"] as const;
export type DocumentType = (typeof DOCUMENT_TYPES)[number];

export function documentTypeOf(path: string): DocumentType | undefined {
  const extension = extensionOf(path);
  // A workbook with macros keeps its cells in the same way.
  return extension === "xlsm" ? "xlsx" : DOCUMENT_TYPES.find((type) => type === extension);
}

export function checkFileSize(name: string, bytes: number): void {
  if (bytes <= MAX_UPLOAD_BYTES) return;
  throw new Problem(413, `${JSON.stringify(name)} is over the limit of 25 MB for a file.`);
}

export function checkFolderSize(files: number, bytes: number): void {
  if (files <= MAX_FOLDER_FILES && bytes <= MAX_FOLDER_BYTES) return;
  const limit =
    files > MAX_FOLDER_FILES ? pluralize(MAX_FOLDER_FILES, "file") : formatBytes(MAX_FOLDER_BYTES);
  throw new Problem(413, `It holds more than ${limit}, which is the limit.`);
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
