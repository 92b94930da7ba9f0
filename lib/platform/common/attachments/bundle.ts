import { checkFileSize, checkFolderSize } from "@/lib/domain/attachments";
import { parentFolder } from "@/lib/domain/files";
import { numberedPath, safePath } from "@/lib/services/attachments/file-names";
import { Problem } from "@/lib/util/problem";

/** The files of a folder, a zip or a repository, by their paths within it. */
export interface FileBundle {
  files: Map<string, Uint8Array>;
  warning?: string;
}

/** What a desktop adds to a folder for its own use. */
const CLUTTER = /(^|\/)(__MACOSX\/|(\.DS_Store|Thumbs\.db)$)/;

export interface BundleEntry {
  path: string;
  size: number;
  read(): Promise<Uint8Array>;
}

/** Checks every path and stated size, and only then reads. No file takes another's place. */
export async function readBundle(given: BundleEntry[]): Promise<FileBundle> {
  const entries = given
    .map((entry) => ({ ...entry, path: safePath(entry.path) }))
    .filter(({ path }) => !CLUTTER.test(path));
  if (entries.length === 0) throw new Problem(400, "It holds no files.");
  const folders = new Set<string>();
  let bytes = 0;
  for (const { path, size } of entries) {
    checkFileSize(path, size);
    for (let above = parentFolder(path); above !== ""; above = parentFolder(above))
      folders.add(above);
    checkFolderSize(Math.max(entries.length, folders.size), (bytes += size));
  }
  const files = new Map<string, Uint8Array>();
  const isTaken = (path: string): boolean => files.has(path) || folders.has(path);
  for (const entry of entries) files.set(freePath(entry.path, isTaken), await entry.read());
  return { files };
}

function freePath(path: string, isTaken: (path: string) => boolean): string {
  let number = 1;
  while (isTaken(numberedPath(path, number))) number++;
  return numberedPath(path, number);
}

/** A multipart form in which each file's name is its path. */
export async function readForm(bytes: Uint8Array<ArrayBuffer>, type: string): Promise<FileBundle> {
  const form = await new Response(bytes, { headers: { "content-type": type } })
    .formData()
    .catch(() => {
      throw new Problem(400, "The body is not a complete multipart/form-data form.");
    });
  const files = [...form.values()].filter((value) => typeof value !== "string");
  return readBundle(
    files.map((file) => ({
      path: file.name,
      size: file.size,
      read: async () => new Uint8Array(await file.arrayBuffer()),
    })),
  );
}
