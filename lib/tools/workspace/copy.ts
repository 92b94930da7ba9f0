import type { FileEntry, FileProblem } from "@/lib/domain/files";
import type { FileStore } from "./file-store";
import { explain, type Workspace } from "./workspace";

export interface Wanted {
  /** The blobs to copy. All others are left behind. */
  pictures: string[];
  /** Paths to leave out, with all that is beneath them. */
  without: string[];
}

/** Resolves to whether there was any file. What is removed meanwhile is left out. */
export async function copyWorkspace(
  store: FileStore,
  from: Workspace,
  to: Workspace,
  { pictures, without }: Wanted,
): Promise<boolean> {
  for (const id of pictures) await to.keep(await from.readKept(id), id);
  const isWanted = ({ path }: FileEntry): boolean => !without.includes(path);
  const top = (await from.list("")).filter(isWanted);
  if (top.length === 0) return false;
  await to.open();

  // Straight through the store: what one workspace holds needs no second check against the limits.
  const copy = async ({ path, kind }: FileEntry): Promise<void> => {
    const place = `${to.location}/${path}`;
    if (kind !== "folder")
      return store.copy(`${from.location}/${path}`, place).catch(explain(path));
    await store.makeFolder(place).catch(explain(path));
    await copyAll((await from.list(path)).filter(isWanted));
  };
  const copyAll = async (entries: FileEntry[]): Promise<void> => {
    for (const entry of entries) await copy(entry).catch(unlessGone);
  };
  await copyAll(top);
  return true;
}

function unlessGone(error: FileProblem): void {
  if (error.code !== "ENOENT") throw error;
}
