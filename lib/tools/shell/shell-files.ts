import { FileProblem, type FileEntry } from "@/lib/domain/files";
import { joinBytes } from "@/lib/util/chunks";
import type { Workspace } from "../workspace/workspace";

const LARGE_FILE_BYTES = 50_000_000;

/** The file operations that are the simulated shell's only access to anything outside it. */
export type ShellFiles = {
  stat(path: string): Promise<FileEntry | null>;
  list(path: string): Promise<FileEntry[]>;
  read(path: string): Promise<Uint8Array>;
  write(path: string, bytes: Uint8Array): Promise<void>;
  append(path: string, bytes: Uint8Array): Promise<void>;
  makeFolder(path: string): Promise<void>;
  move(from: string, to: string): Promise<void>;
  remove(path: string): Promise<void>;
};

/**
 * For one command. They run outside the shell, so nothing that it does can get round them.
 * `beforeLargeRead` can make the command wait its turn.
 */
export function createShellFiles(
  workspace: Workspace,
  readOnly: boolean,
  beforeLargeRead?: () => Promise<unknown>,
): ShellFiles {
  const versionsRead = new Map<string, number>();

  async function change(path: string, work: () => Promise<void>): Promise<void> {
    if (readOnly) throw new FileProblem("EACCES", path, "cannot be changed in a read-only chat");
    await work();
    versionsRead.delete(path);
  }

  return {
    stat: (path) => workspace.stat(path),
    list: (path) => workspace.list(path),
    async read(path) {
      if (((await workspace.stat(path))?.size ?? 0) > LARGE_FILE_BYTES) await beforeLargeRead?.();
      versionsRead.set(path, workspace.versionOf(path));
      return workspace.read(path);
    },
    // `sed -i` reads and then writes, which would silently undo another agent's edit in between.
    write: (path, bytes) =>
      change(path, () => workspace.write(path, bytes, versionsRead.get(path))),
    append: (path, bytes) =>
      change(path, () => workspace.update(path, (old) => (old ? joinBytes([old, bytes]) : bytes))),
    makeFolder: (path) => change(path, () => workspace.makeFolder(path)),
    move: (from, to) => change(to, () => workspace.move(from, to)),
    remove: (path) => change(path, () => workspace.remove(path)),
  };
}
