import { isUtf8 } from "node:buffer";
import { createWriteStream, existsSync, type Stats } from "node:fs";
import * as fs from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { pack, type Header, type Pack } from "tar-stream";
import { STAGING_FOLDER } from "@/lib/tools/workspace/file-store";
import { withReadOnlyDatabase } from "../storage/attached";
import { withScratchFolder } from "../storage/scratch-folder";
import { SAFE_READ_FLAGS, FolderHandle } from "../workspace/folder-handle";
import { DATABASE, MANIFEST, SMALL_FILES, WORKSPACES } from "./layout";

const CHUNK_BYTES = 256 * 1024;
const HALF_WRITTEN = `${WORKSPACES}/${STAGING_FOLDER}`;

export interface BackupOptions {
  dataFolder: string;
  databaseFile: string;
  /** Replaced, if it exists. */
  file: string;
  /** Told of each entry of a workspace that is left out or incomplete. */
  warn: (name: string, why: string) => void;
  signal?: AbortSignal;
}

/** Only reads the data, so a server may be running on it. The file appears whole or not at all. */
export function writeBackup(job: BackupOptions): Promise<void> {
  return withScratchFolder(dirname(job.file), async (scratch) => {
    // The database comes first: a file is written before any row names it.
    const snapshot = join(scratch, DATABASE);
    await withReadOnlyDatabase(job.databaseFile, "possible", (query) =>
      query("vacuum stored into ?", snapshot),
    );
    await fs.chmod(snapshot, 0o600);

    const draft = join(scratch, "draft");
    const archive = pack();
    await Promise.all([
      pipeline(
        archive as AsyncIterable<Buffer>,
        createGzip({ level: 1, chunkSize: CHUNK_BYTES }),
        createWriteStream(draft, { mode: 0o600, flush: true }),
        { signal: job.signal },
      ),
      new Packer(archive, job).addAll(snapshot).catch((error: Error) => archive.destroy(error)),
    ]);
    await fs.rename(draft, job.file);
  });
}

class Packer {
  constructor(
    private readonly archive: Pack,
    private readonly job: BackupOptions,
  ) {}

  async addAll(snapshot: string): Promise<void> {
    this.archive.entry({ name: MANIFEST.name }, MANIFEST.text);
    await this.addFile(snapshot, DATABASE);
    for (const name of [...SMALL_FILES, WORKSPACES]) {
      const path = join(this.job.dataFolder, name);
      // The operator may have made these links. Beneath them, links are the agents' own.
      if (existsSync(path)) await this.add(await fs.realpath(path, "buffer"), name);
    }
    this.archive.finalize();
  }

  private async add(path: Buffer, name: string): Promise<void> {
    const stats = await fs.lstat(path);
    if (stats.isFile()) return this.addFile(path, name);
    if (stats.isDirectory()) return this.addFolder(path, name, stats);
    if (!stats.isSymbolicLink()) return this.job.warn(name, "is left out: it is not a file");
    const linkname = await fs.readlink(path);
    await this.addBare({ ...headerOf(name, stats), type: "symlink", linkname });
  }

  private addFolder(path: Buffer, name: string, stats: Stats): Promise<void> {
    return new FolderHandle(path).use(async (folder) => {
      await this.addBare({ ...headerOf(name, stats), type: "directory" });
      for (const inner of await fs.readdir(folder.path, "buffer")) {
        const innerName = `${name}/${inner.toString()}`;
        if (innerName === HALF_WRITTEN) continue;
        if (!isUtf8(inner)) this.job.warn(innerName, "is left out: its name is not UTF-8");
        else await this.add(folder.pathTo(inner), innerName).catch(this.skipUnreadable(innerName));
      }
    });
  }

  /** Nothing that an agent does to its files may stop the backup of everything else. */
  private skipUnreadable(name: string): (error: NodeJS.ErrnoException) => void {
    return (error) => {
      if (error.code === "EACCES") this.job.warn(name, "is left out: it may not be read");
      else if (!["ENOENT", "ENOTDIR", "ELOOP"].includes(error.code ?? "")) throw error;
    };
  }

  private addBare(header: Partial<Header> & { name: string }): Promise<void> {
    return new Promise((resolve, reject) => {
      this.archive.entry(header, (error) => (error ? reject(error) : resolve()));
    });
  }

  private async addFile(path: string | Buffer, name: string): Promise<void> {
    const file = await fs.open(path, SAFE_READ_FLAGS);
    try {
      const stats = await file.stat();
      if (!stats.isFile()) return;
      const entry = this.archive.entry({ ...headerOf(name, stats), size: stats.size });
      await pipeline(this.contentOf(file, name, stats.size), entry as unknown as Writable);
    } finally {
      await file.close();
    }
  }

  /** Exactly the size that the header has promised, so zeros stand for what a file has lost since. */
  private async *contentOf(
    file: fs.FileHandle,
    name: string,
    size: number,
  ): AsyncGenerator<Buffer> {
    let hasShrunk = false;
    for (let at = 0; at < size; at += CHUNK_BYTES) {
      const chunk = Buffer.alloc(Math.min(CHUNK_BYTES, size - at));
      const { bytesRead } = await file.read(chunk, 0, chunk.length, at);
      hasShrunk ||= bytesRead < chunk.length;
      yield chunk;
    }
    if (hasShrunk) this.job.warn(name, "is incomplete: it was rewritten while it was read");
  }
}

function headerOf(
  name: string,
  { mode, mtime, mtimeMs }: Stats,
): Partial<Header> & { name: string } {
  // The header's own time is in whole seconds.
  return { name, mode: mode & 0o777, mtime, pax: { mtime: String(mtimeMs / 1000) } };
}
