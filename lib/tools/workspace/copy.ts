import type { FileEntry, FileProblem } from "@/lib/domain/files";
import type { FileStore } from "./file-store";
import { rethrowAsFileProblem, type Workspace } from "./workspace";

export interface WorkspaceCopyOptions {
  /** The blobs to copy. All others are left behind. */
  blobIds: string[];
  /** Paths to leave out, with all that is beneath them. */
  excludedPaths: string[];
}

/** Resolves to whether there was any file. What is removed meanwhile is left out. */
export async function copyWorkspace(
  store: FileStore,
  from: Workspace,
  to: Workspace,
  { blobIds, excludedPaths }: WorkspaceCopyOptions,
): Promise<boolean> {
  for (const id of blobIds) await to.putBlob(await from.readBlob(id), id);
  const isWanted = ({ path }: FileEntry): boolean => !excludedPaths.includes(path);
  const top = (await from.list("")).filter(isWanted);
  if (top.length === 0) return false;
  await to.ensureCreated();

  // Straight through the store: what one workspace holds needs no second check against the limits.
  const copy = async ({ path, kind }: FileEntry): Promise<void> => {
    const place = `${to.location}/${path}`;
    if (kind !== "folder")
      return store.copy(`${from.location}/${path}`, place).catch(rethrowAsFileProblem(path));
    await store.makeFolder(place).catch(rethrowAsFileProblem(path));
    await copyAll((await from.list(path)).filter(isWanted));
  };
  const copyAll = async (entries: FileEntry[]): Promise<void> => {
    for (const entry of entries) await copy(entry).catch(ignoreMissing);
  };
  await copyAll(top);
  return true;
}

function ignoreMissing(error: FileProblem): void {
  if (error.code !== "ENOENT") throw error;
}
