import type { SharedFile } from "@/lib/db/schema/shares";
import { FileProblem, resolvePath, type FileEntry, type FileSnapshot } from "@/lib/domain/files";
import type { NewShare } from "@/lib/domain/shares";
import type { Bytes } from "@/lib/tools/workspace/file-store";
import type { Workspace } from "@/lib/tools/workspace/workspace";

export type FileSource = Pick<Workspace, "list" | "walk" | "readChunks">;

/** The files that a link's creator selected, as one flat list. The link can see no others. */
export class LinkFiles implements FileSource {
  constructor(
    private readonly workspace: Workspace,
    private readonly selected: SharedFile[],
  ) {}

  async list(folder: string): Promise<FileEntry[]> {
    if (folder !== "") throw new FileProblem("ENOENT", folder);
    const entries: FileEntry[] = [];
    for (const { path, copy } of this.selected) {
      const entry = copy ? { ...copy, kind: "file" } : await this.workspace.stat(path);
      if (entry?.kind !== "file") continue;
      entries.push({ path, kind: "file", size: entry.size, modifiedAt: entry.modifiedAt });
    }
    return entries;
  }

  async *walk(folder: string): AsyncGenerator<FileEntry> {
    yield* await this.list(folder);
  }

  readChunks(path: string): AsyncGenerator<Bytes, void> {
    const { copy } = this.find(path);
    return copy
      ? this.workspace.snapshots.readChunks(copy.id, path)
      : this.workspace.readChunks(path);
  }

  private find(path: string): SharedFile {
    const file = this.selected.find((one) => one.path === path);
    if (!file) throw new FileProblem("ENOENT", path);
    return file;
  }
}

/**
 * Checks each file, which must exist unless a reply shows it. A frozen link holds a snapshot of
 * each, until that is released.
 */
export async function prepareSharedFiles(
  workspace: Workspace,
  linkId: string,
  { files = [], live }: NewShare,
  shown: FileSnapshot[],
): Promise<SharedFile[]> {
  const shared: SharedFile[] = [];
  for (const path of new Set(files.map((given) => resolvePath(given)).toSorted())) {
    const entry = await workspace.stat(path);
    if (entry?.kind !== "file" && shown.some((file) => file.path === path)) {
      shared.push({ path });
      continue;
    }
    if (!entry) throw new FileProblem("ENOENT", path);
    if (entry.kind !== "file")
      throw new FileProblem(entry.kind === "folder" ? "EISDIR" : "EPERM", path);
    if (live) {
      shared.push({ path });
      continue;
    }
    const { digest, size } = await workspace.snapshots.takeOne(path, `link:${linkId}`);
    shared.push({ path, copy: { id: digest, size, modifiedAt: entry.modifiedAt } });
  }
  return shared;
}
