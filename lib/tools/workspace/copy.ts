import type { FileEntry, FileProblem } from "@/lib/domain/files";
import { rethrowAsFileProblem, type FileStore } from "./file-store";
import type { Workspace } from "./workspace";

export interface WorkspaceCopyOptions {
  /** The snapshots that the copy can read too. All others are left behind. */
  digests: string[];
  /** Paths to leave out, with all that is beneath them. */
  excludedPaths: string[];
}

export interface WorkspaceCopy {
  hasFiles: boolean;
  /** Paths that the store does not open, such as a file with several hard links. */
  skippedPaths: string[];
}

/** What is removed meanwhile is left out. */
export async function copyWorkspace(
  store: FileStore,
  from: Workspace,
  to: Workspace,
  { digests, excludedPaths }: WorkspaceCopyOptions,
): Promise<WorkspaceCopy> {
  const skippedPaths: string[] = [];
  await to.snapshots.inherit(from.snapshots, digests);
  const isWanted = ({ path }: FileEntry): boolean => !excludedPaths.includes(path);
  const top = (await from.list("")).filter(isWanted);
  if (top.length === 0) return { hasFiles: false, skippedPaths };
  await to.ensureCreated();

  // Straight through the store: what one workspace holds needs no second check against the limits.
  const copy = async ({ path, kind }: FileEntry): Promise<void> => {
    const place = `${to.location}/${path}`;
    if (kind !== "folder") {
      await store.copy(`${from.location}/${path}`, place).catch(rethrowAsFileProblem(path));
      if (kind === "other" && !(await to.stat(path))) skippedPaths.push(path);
      return;
    }
    await store.makeFolder(place).catch(rethrowAsFileProblem(path));
    await copyAll((await from.list(path)).filter(isWanted));
  };
  const copyAll = async (entries: FileEntry[]): Promise<void> => {
    for (const entry of entries) await copy(entry).catch(ignoreMissing);
  };
  await copyAll(top);
  return { hasFiles: true, skippedPaths };
}

export function ignoreMissing(error: FileProblem): void {
  if (error.code !== "ENOENT") throw error;
}
