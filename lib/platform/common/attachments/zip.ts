import { Uint8ArrayReader, ZipReader, type FileEntry } from "@zip.js/zip.js";
import { checkFolderSize } from "@/lib/domain/attachments";
import type { FileBundle } from "@/lib/services/attachments/upload-source";
import { isProblem, errorMessage, Problem } from "@/lib/util/problem";
import { isClutter, readBundle } from "./bundle";

/** The library stops an entry that outgrows its stated size, so those sizes can be trusted. */
export async function unzip(bytes: Uint8Array, maxFileBytes: number): Promise<FileBundle> {
  try {
    const entries = (await filesIn(bytes)).map((entry) => ({
      path: entry.filename,
      size: entry.uncompressedSize,
      read: entry.symlink ? undefined : async () => new Uint8Array(await entry.arrayBuffer()),
    }));
    return withoutWrapper(await readBundle(entries, maxFileBytes));
  } catch (error) {
    if (isProblem(error)) throw error;
    throw new Problem(400, `It is damaged, or not a zip (${errorMessage(error)}).`);
  }
}

async function filesIn(bytes: Uint8Array): Promise<FileEntry[]> {
  const reader = new ZipReader(new Uint8ArrayReader(bytes), {
    useWebWorkers: false,
    checkCrc32: true,
    // `readBundle` refuses the same paths, and names them.
    filenameValidation: "tolerant",
  });
  const files: FileEntry[] = [];
  let folders = 0;
  for await (const entry of reader.getEntriesGenerator()) {
    if (isClutter(entry.filename)) continue;
    if (entry.encrypted) throw new Problem(400, "It needs a password. Zip it again without one.");
    if (entry.directory || entry.filename.endsWith("\\")) folders++;
    else files.push(entry);
    checkFolderSize(Math.max(files.length, folders), 0);
  }
  return files;
}

/** Most zips hold one folder, which would end up inside another of the same name. */
function withoutWrapper({ files, warning }: FileBundle): FileBundle {
  const paths = [...files.keys()];
  const [first = ""] = paths;
  const top = first.slice(0, first.indexOf("/") + 1);
  if (!paths.every((path) => path.startsWith(top))) return { files, warning };
  return {
    files: new Map([...files].map(([path, bytes]) => [path.slice(top.length), bytes])),
    warning,
  };
}
