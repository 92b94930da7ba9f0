import type { FileEntry } from "@/lib/domain/files";
import type { FileStore } from "../file-store";
import type { Workspace } from "../workspace";

/** By path, the stamp of everything that a workspace held when a copy of it began. */
export type Baseline = ReadonlyMap<string, string>;

/**
 * A file's digest, since two contents can have one size and time. A link, or a file that cannot be
 * read, has only its time. A folder has no stamp, and nor has what is not there.
 */
export async function stampOf(
  files: Pick<FileStore, "digest">,
  entry: FileEntry | null,
): Promise<string> {
  if (!entry || entry.kind === "folder") return "";
  return files.digest(entry.path).then(
    ({ digest }) => digest,
    () => String(entry.modifiedAt),
  );
}

/** Lists the stamps in a snapshot. Null if there are none. */
export async function takeBaseline(workspace: Workspace): Promise<string | null> {
  const stamps: [string, string][] = [];
  for await (const entry of workspace.walk(""))
    stamps.push([entry.path, await stampOf(workspace, entry)]);
  if (stamps.length === 0) return null;
  return workspace.snapshots.put(new TextEncoder().encode(JSON.stringify(stamps)));
}

export async function readBaseline(workspace: Workspace, digest: string | null): Promise<Baseline> {
  if (digest === null) return new Map();
  const text = new TextDecoder().decode(await workspace.snapshots.read(digest));
  return new Map(JSON.parse(text) as [string, string][]);
}
