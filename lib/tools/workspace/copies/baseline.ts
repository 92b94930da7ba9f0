import type { FileEntry } from "@/lib/domain/files";
import type { Workspace } from "../workspace";

/** By path, the stamp of everything that a workspace held when a copy of it began. */
export type Baseline = ReadonlyMap<string, string>;

/** It differs once a file has been written. A folder has none, and nor has what is not there. */
export function stampOf(entry: FileEntry | null): string {
  return !entry || entry.kind === "folder" ? "" : `${entry.size}:${entry.modifiedAt}`;
}

/** Lists the files in a snapshot, and reads none of them. Null if there are none. */
export async function takeBaseline(workspace: Workspace): Promise<string | null> {
  const stamps: [string, string][] = [];
  for await (const entry of workspace.walk("")) stamps.push([entry.path, stampOf(entry)]);
  if (stamps.length === 0) return null;
  return workspace.snapshots.put(new TextEncoder().encode(JSON.stringify(stamps)));
}

export async function readBaseline(workspace: Workspace, digest: string | null): Promise<Baseline> {
  if (digest === null) return new Map();
  const text = new TextDecoder().decode(await workspace.snapshots.read(digest));
  return new Map(JSON.parse(text) as [string, string][]);
}
