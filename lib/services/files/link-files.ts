import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import type { SharedFile } from "@/lib/db/schema/shares";
import { FileProblem, resolvePath, type FileEntry } from "@/lib/domain/files";
import type { NewShare } from "@/lib/domain/shares";
import type { Bytes } from "@/lib/tools/workspace/file-store";
import type { Workspace } from "@/lib/tools/workspace/workspace";

export type FileSource = Pick<Workspace, "list" | "walk" | "read" | "readPrefix">;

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

  read(path: string): Promise<Bytes> {
    const { copy } = this.find(path);
    return copy ? this.workspace.readBlob(copy.id) : this.workspace.read(path);
  }

  async readPrefix(path: string, maxBytes: number): Promise<Bytes> {
    if (this.find(path).copy) return (await this.read(path)).subarray(0, maxBytes);
    return this.workspace.readPrefix(path, maxBytes);
  }

  private find(path: string): SharedFile {
    const file = this.selected.find((one) => one.path === path);
    if (!file) throw new FileProblem("ENOENT", path);
    return file;
  }
}

/** Checks each file, and for a frozen link copies it. */
export async function* prepareSharedFiles(
  workspace: Workspace,
  { files = [], live }: NewShare,
): AsyncGenerator<SharedFile> {
  for (const path of new Set(files.map((given) => resolvePath(given)).toSorted())) {
    const entry = await workspace.stat(path);
    if (!entry) throw new FileProblem("ENOENT", path);
    if (entry.kind !== "file")
      throw new FileProblem(entry.kind === "folder" ? "EISDIR" : "EPERM", path);
    if (live) {
      yield { path };
      continue;
    }
    const bytes = await workspace.read(path);
    // An id of its own, so that discarding it takes nothing from another link.
    const id = await workspace.putBlob(bytes, bytesToHex(randomBytes(32)));
    yield { path, copy: { id, size: bytes.length, modifiedAt: entry.modifiedAt } };
  }
}

export async function discardCopies(workspace: Workspace, files: SharedFile[]): Promise<void> {
  for (const { copy } of files) if (copy) await workspace.deleteBlob(copy.id);
}
