import { checkFolderSize, formatShortList, withoutRoom } from "@/lib/domain/attachments";
import { parentFolder } from "@/lib/domain/files";
import { numberedPath, safePath } from "@/lib/services/attachments/file-names";
import type { FileBundle } from "@/lib/services/attachments/upload-source";
import type { Bytes } from "@/lib/tools/workspace/file-store";
import { Problem } from "@/lib/util/problem";

/** What a desktop adds to a folder for its own use, and git's records, which a clone lacks too. */
const CLUTTER = /(^|\/)(__MACOSX\/|\.git(\/|$)|(\.DS_Store|Thumbs\.db)$)/;

export function isClutter(path: string): boolean {
  return CLUTTER.test(path.replaceAll("\\", "/"));
}

export interface BundleEntry {
  path: string;
  size: number;
  /** Absent for a link or a submodule. */
  read?: () => Promise<Bytes>;
}

/** Checks every path and stated size, and only then reads. No file takes another's place. */
export async function readBundle(given: BundleEntry[], maxFileBytes: number): Promise<FileBundle> {
  const entries: Required<BundleEntry>[] = [];
  const leftOut: string[] = [];
  const wanted = given
    .map((entry) => ({ ...entry, path: safePath(entry.path) }))
    .filter(({ path }) => !isClutter(path));
  const tooLarge = withoutRoom(wanted, maxFileBytes);
  for (const entry of wanted) {
    const { path, size, read } = entry;
    if (read && !tooLarge.has(entry)) entries.push({ path, size, read });
    else leftOut.push(JSON.stringify(path));
  }
  const kinds = "Links, submodules and files that are too large";
  const warning =
    leftOut.length > 0 ? `${kinds} were left out: ${formatShortList(leftOut)}.` : undefined;
  if (entries.length === 0) throw new Problem(400, `It holds no files. ${warning ?? ""}`.trim());
  const folders = new Set<string>();
  let bytes = 0;
  for (const { path, size } of entries) {
    for (let above = parentFolder(path); above !== ""; above = parentFolder(above))
      folders.add(above);
    checkFolderSize(Math.max(entries.length, folders.size), (bytes += size));
  }
  const files = new Map<string, Bytes>();
  const isTaken = (path: string): boolean => files.has(path) || folders.has(path);
  for (const entry of entries) files.set(freePath(entry.path, isTaken), await entry.read());
  return { files, warning };
}

function freePath(path: string, isTaken: (path: string) => boolean): string {
  let number = 1;
  while (isTaken(numberedPath(path, number))) number++;
  return numberedPath(path, number);
}

/** A multipart form in which each file's name is its path. */
export async function readForm(
  bytes: Uint8Array<ArrayBuffer>,
  type: string,
  maxFileBytes: number,
): Promise<FileBundle> {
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
    maxFileBytes,
  );
}
