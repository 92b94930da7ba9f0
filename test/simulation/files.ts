import { createHash } from "node:crypto";
import { FileProblem, parentFolder, type FileEntry } from "@/lib/domain/files";
import type { Bytes, FileStore } from "@/lib/tools/workspace/file-store";
import type { Process, World } from "./world";

/** By path. A folder has no bytes. */
export type Disk = Map<string, { bytes?: Bytes; modifiedAt: number }>;

/** As much of a file store as the simulation uses. Its process can die after any change. */
export function crashingFiles(world: World, process: Process): FileStore {
  const { disk, random, plan } = world;
  const within = (top: string) => [...disk.keys()].filter((one) => `${one}/`.startsWith(`${top}/`));
  const entryAt = (path: string): FileEntry => {
    const { bytes, modifiedAt } = disk.get(path)!;
    return { path, kind: bytes ? "file" : "folder", size: bytes?.length ?? 0, modifiedAt };
  };
  const bytesAt = (path: string) => {
    if (!disk.has(path)) throw new FileProblem("ENOENT", path);
    return disk.get(path)!.bytes!;
  };
  const put = (path: string, bytes?: Bytes) => {
    if (parentFolder(path)) put(parentFolder(path));
    if (bytes || !disk.has(path)) disk.set(path, { bytes, modifiedAt: ++world.diskTime });
  };
  const changing =
    <Args extends unknown[]>(change: (...args: Args) => void) =>
    async (...args: Args) => {
      if (!process.dead) change(...args);
      if (!process.dead && world.hasFaults && random.chance(plan.crashRate * 2))
        world.crash("crash after a change to a file");
      if (process.dead) await new Promise(() => {});
    };

  return {
    stat: async (path) => (disk.has(path) ? entryAt(path) : null),
    list: async (folder) =>
      within(folder)
        .filter((path) => parentFolder(path) === folder)
        .map(entryAt),
    read: async (path) => bytesAt(path),
    digest: async (path) => ({
      size: bytesAt(path).length,
      digest: createHash("sha256").update(bytesAt(path)).digest("hex"),
    }),
    measure: async (path) => ({ bytes: 0, files: within(path).length }),
    write: changing((path, bytes) => put(path, bytes as Bytes)),
    makeFolder: changing((path) => put(path)),
    copy: changing((from, to) => put(to, bytesAt(from))),
    move: changing((from, to) => {
      put(to, bytesAt(from));
      disk.delete(from);
    }),
    remove: changing((path) => within(path).forEach((one) => disk.delete(one))),
  } as FileStore;
}
