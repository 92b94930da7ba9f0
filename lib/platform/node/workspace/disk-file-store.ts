import { randomUUID } from "node:crypto";
import { mkdirSync, realpathSync, rmSync, type Stats } from "node:fs";
import * as fs from "node:fs/promises";
import { join } from "node:path";
import { baseName, FileProblem, joinPath, type FileEntry } from "@/lib/domain/files";
import {
  STAGING_FOLDER,
  type StorageUsage,
  type Bytes,
  type FileStore,
  type WrittenFile,
} from "@/lib/tools/workspace/file-store";
import { rechunk, type Chunks } from "@/lib/util/chunks";
import { hashChunks, storeHashed } from "../../common/hashed-chunks";
import { SAFE_READ_FLAGS, FolderHandle } from "./folder-handle";

const OWNER_ALL = 0o700;
const CHUNK_BYTES = 1_000_000;

/** Files in a folder on disk, safe against programs that change it at the same time. */
export class DiskFileStore implements FileStore {
  readonly root: string;
  /** Files are written here and then renamed, so that none is ever seen half made. */
  private readonly staging: string;

  constructor(root: string) {
    this.staging = join(root, STAGING_FOLDER);
    rmSync(this.staging, { recursive: true, force: true });
    mkdirSync(this.staging, { recursive: true, mode: OWNER_ALL });
    this.root = realpathSync(root);
  }

  async stat(path: string): Promise<FileEntry | null> {
    const stats = await this.at(path, (entry) => fs.lstat(entry)).catch(ifAbsent(null));
    return stats && entryOf(path, stats);
  }

  async list(path: string): Promise<FileEntry[]> {
    return FolderHandle.at(this.root, path.split("/")).use(async (folder) => {
      const entries: FileEntry[] = [];
      for (const name of await fs.readdir(folder.path)) {
        const stats = await fs.lstat(folder.pathTo(name)).catch(ifAbsent(null));
        if (stats) entries.push(entryOf(joinPath(path, name), stats));
      }
      return entries;
    });
  }

  async read(path: string, maxBytes: number): Promise<Bytes> {
    const { file, size } = await this.at(path, openFile);
    return readAt(file, 0, Math.min(size, maxBytes)).finally(() => file.close());
  }

  async *readChunks(path: string): AsyncGenerator<Bytes, void> {
    const { file, size } = await this.at(path, openFile);
    try {
      for (let start = 0; start < size; start += CHUNK_BYTES) {
        yield await readAt(file, start, Math.min(CHUNK_BYTES, size - start));
      }
    } finally {
      await file.close();
    }
  }

  async copyOut(path: string, target: string): Promise<boolean> {
    // Only Linux has a name for the file that was checked and opened.
    if (process.platform !== "linux") return false;
    const { file } = await this.at(path, openFile);
    await fs
      .copyFile(`/proc/self/fd/${file.fd}`, target, fs.constants.COPYFILE_FICLONE)
      .finally(() => file.close());
    await fs.chmod(target, 0o600);
    return true;
  }

  write(path: string, bytes: Uint8Array): Promise<void> {
    return this.replace(path, bytes);
  }

  writeChunks(path: string, chunks: Chunks): Promise<WrittenFile> {
    return storeHashed(chunks, (hashed) => this.replace(path, rechunk(hashed, CHUNK_BYTES)));
  }

  async makeFolder(path: string): Promise<void> {
    await FolderHandle.at(this.root, path.split("/"), true).use(() => {});
  }

  async copy(from: string, to: string): Promise<void> {
    const stats = await this.at(from, (entry) => fs.lstat(entry));
    if (stats.isSymbolicLink()) {
      const target = await this.at(from, (entry) => fs.readlink(entry, "buffer"));
      await this.at(to, (entry) => fs.symlink(target, entry));
    } else if (kindOf(stats) === "file") {
      await this.replace(to, this.readChunks(from), stats.mode);
    }
  }

  move(from: string, to: string): Promise<void> {
    return this.at(from, (source) => this.at(to, (target) => fs.rename(source, target)));
  }

  remove(path: string): Promise<void> {
    return this.at(path, removeAll).catch(ifAbsent(undefined));
  }

  async measure(path: string): Promise<StorageUsage> {
    const amount = { bytes: 0, files: 0 };
    await this.at(path, (entry) => addUp(entry, amount)).catch(ifAbsent(undefined));
    return amount;
  }

  digest(path: string): Promise<WrittenFile> {
    return hashChunks(this.readChunks(path));
  }

  private replace(
    path: string,
    content: Uint8Array | AsyncIterable<Uint8Array>,
    mode = 0o644,
  ): Promise<void> {
    const replace = async (entry: Buffer): Promise<void> => {
      const old = await fs.lstat(entry).catch(ifAbsent(null));
      if (old) refuseUnlessFile(old);
      const draft = join(this.staging, randomUUID());
      try {
        await fs.writeFile(draft, content, { mode: (old?.mode ?? mode) & 0o777, flush: true });
        await fs.rename(draft, entry);
      } catch (error) {
        await fs.rm(draft, { force: true });
        throw error;
      }
    };
    return this.at(path, replace, true);
  }

  /** Gives `work` a name for the path whose only unchecked part is its last. */
  private async at<Result>(
    path: string,
    work: (entry: Buffer) => Promise<Result>,
    makeFolders = false,
  ): Promise<Result> {
    const names = path.split("/").slice(0, -1);
    return FolderHandle.at(this.root, names, makeFolders).use((folder) =>
      work(folder.pathTo(baseName(path))),
    );
  }
}

async function openFile(entry: Buffer): Promise<{ file: fs.FileHandle; size: number }> {
  // Before, since merely opening a device can act on it; and after, since it may be swapped.
  refuseUnlessFile(await fs.lstat(entry));
  const file = await fs.open(entry, SAFE_READ_FLAGS);
  try {
    const stats = await file.stat();
    refuseUnlessFile(stats);
    return { file, size: stats.size };
  } catch (error) {
    await file.close();
    throw error;
  }
}

async function readAt(file: fs.FileHandle, start: number, length: number): Promise<Bytes> {
  const bytes = new Uint8Array(length);
  const { bytesRead } = await file.read(bytes, 0, length, start);
  return bytes.subarray(0, bytesRead);
}

/** A file with a second name may be one that lives outside. */
function kindOf(stats: Stats): FileEntry["kind"] {
  if (stats.isDirectory()) return "folder";
  return stats.isFile() && stats.nlink <= 1 ? "file" : "other";
}

function entryOf(path: string, stats: Stats): FileEntry {
  const kind = kindOf(stats);
  return { path, kind, size: kind === "file" ? stats.size : 0, modifiedAt: stats.mtimeMs };
}

function refuseUnlessFile(stats: Stats): void {
  const kind = kindOf(stats);
  if (kind !== "file") throw new FileProblem(kind === "folder" ? "EISDIR" : "EPERM", "");
}

function ifAbsent<Value>(value: Value): (error: NodeJS.ErrnoException) => Value {
  return (error) => {
    if (error.code === "ENOENT" || error.code === "ENOTDIR") return value;
    throw error;
  };
}

function forEachIn(
  path: Buffer,
  { mode }: Stats,
  visit: (entry: Buffer) => Promise<void>,
): Promise<void> {
  return new FolderHandle(path).use(async (folder) => {
    // A folder that shuts out its owner could be neither counted nor removed.
    if ((mode & OWNER_ALL) !== OWNER_ALL) await fs.chmod(folder.path, mode | OWNER_ALL);
    for (const name of await fs.readdir(folder.path, "buffer")) {
      await visit(folder.pathTo(name)).catch(ifAbsent(undefined));
    }
  });
}

/** Node's own recursive removal would follow a folder that became a link under it. */
async function removeAll(entry: Buffer): Promise<void> {
  const stats = await fs.lstat(entry);
  if (!stats.isDirectory()) return fs.unlink(entry);
  await forEachIn(entry, stats, removeAll);
  await fs.rmdir(entry);
}

async function addUp(entry: Buffer, amount: StorageUsage): Promise<void> {
  const stats = await fs.lstat(entry);
  amount.files++;
  if (stats.isDirectory()) await forEachIn(entry, stats, (inner) => addUp(inner, amount));
  else amount.bytes += stats.size;
}
