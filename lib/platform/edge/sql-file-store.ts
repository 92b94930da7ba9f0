import type { Storage } from "cloudflare:workers";
import { FileProblem, parentFolder, baseName, type FileEntry } from "@/lib/domain/files";
import {
  STAGING_FOLDER,
  type StorageUsage,
  type Bytes,
  type FileStore,
  type WrittenFile,
} from "@/lib/tools/workspace/file-store";
import { required } from "@/lib/util/assert";
import { rechunk, type Chunks } from "@/lib/util/chunks";
import { newId } from "@/lib/util/ids";
import { hashChunks, storeHashed } from "../common/hashed-chunks";

/** A row holds at most 2 MB. */
const PIECE_BYTES = 1_000_000;
/** As on a disk. */
const MAX_NAME_BYTES = 255;

const SCHEMA = [
  `create table if not exists edge_files (
    id integer primary key, path text not null unique, folder text not null, kind text not null,
    size integer not null, modified_at integer not null)`,
  "create index if not exists edge_files_by_folder on edge_files (folder)",
  `create table if not exists edge_file_pieces (
    file_id integer not null references edge_files on delete cascade, start integer not null,
    bytes blob not null, primary key (file_id, start))`,
];

const ENTRY = "select path, kind, size, modified_at from edge_files";
/** A path and all that is beneath it: "0" is the character after "/". */
const WITHIN = "(path = ?1 or (path > ?1 || '/' and path < ?1 || '0'))";

/** Folders and files as rows of the object's SQLite. Each change is one transaction. */
export class SqlFileStore implements FileStore {
  constructor(private readonly storage: Storage) {
    for (const statement of SCHEMA) this.run(statement);
    this.run(`delete from edge_files where ${WITHIN}`, STAGING_FOLDER);
  }

  async stat(path: string): Promise<FileEntry | null> {
    return this.entryAt(path) ?? null;
  }

  async list(path: string): Promise<FileEntry[]> {
    this.expect(path, "folder");
    return this.run(`${ENTRY} where folder = ?`, path).map(entryOf);
  }

  async read(path: string, maxBytes: number): Promise<Bytes> {
    const bytes = new Uint8Array(Math.min(this.expect(path, "file").size, maxBytes));
    for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
      bytes.set(this.pieceAt(path, start).subarray(0, bytes.length - start), start);
    }
    return bytes;
  }

  /** A replaced file's rows are gone, so its reader fails, and never gets parts of two files. */
  async *readChunks(path: string): AsyncGenerator<Bytes, void> {
    const { size, modifiedAt } = this.expect(path, "file");
    for (let start = 0; start < size; start += PIECE_BYTES) {
      const now = this.expect(path, "file");
      if (now.size !== size || now.modifiedAt !== modifiedAt) {
        throw new FileProblem("ESTALE", path, "was changed while it was read");
      }
      yield this.pieceAt(path, start);
    }
  }

  async write(path: string, bytes: Uint8Array): Promise<void> {
    this.storage.transactionSync(() => {
      this.makeFolders(parentFolder(path));
      this.vacate(path);
      const id = this.add(path, "file", bytes.length);
      for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
        const piece = bytes.subarray(start, start + PIECE_BYTES);
        this.run("insert into edge_file_pieces values (?, ?, ?)", id, start, piece);
      }
    });
  }

  writeChunks(path: string, chunks: Chunks): Promise<WrittenFile> {
    return storeHashed(chunks, async (hashed) => {
      const draft = `${STAGING_FOLDER}/${newId()}`;
      this.makeFolders(STAGING_FOLDER);
      const id = this.add(draft, "file", 0);
      try {
        let size = 0;
        for await (const piece of rechunk(hashed, PIECE_BYTES)) {
          this.run("insert into edge_file_pieces values (?, ?, ?)", id, size, piece);
          size += piece.length;
        }
        const finish = "update edge_files set size = ?, modified_at = ? where id = ?";
        this.run(finish, size, Date.now(), id);
        await this.makeFolder(parentFolder(path));
        await this.move(draft, path);
      } finally {
        await this.remove(draft);
      }
    });
  }

  async makeFolder(path: string): Promise<void> {
    this.storage.transactionSync(() => this.makeFolders(path));
  }

  async copy(from: string, to: string): Promise<void> {
    await this.writeChunks(to, this.readChunks(from));
  }

  /** Like `rename`, it takes the place of a file or of an empty folder. */
  async move(from: string, to: string): Promise<void> {
    const source = this.entryAt(from);
    if (!source) throw new FileProblem("ENOENT", from);
    if (from === to) return;
    if (to.startsWith(`${from}/`)) throw new FileProblem("EINVAL", from);
    this.expect(parentFolder(to), "folder");
    checkName(to);
    this.storage.transactionSync(() => {
      this.vacate(to, source.kind);
      this.run(
        `update edge_files set path = ?2 || substr(path, length(?1) + 1),
          folder = iif(path = ?1, ?3, ?2 || substr(folder, length(?1) + 1)) where ${WITHIN}`,
        from,
        to,
        parentFolder(to),
      );
    });
  }

  async remove(path: string): Promise<void> {
    this.run(`delete from edge_files where ${WITHIN}`, path);
  }

  async measure(path: string): Promise<StorageUsage> {
    const [bytes, files] = this.runForRow(
      `select total(size), count(*) from edge_files where ${WITHIN}`,
      path,
    );
    return { bytes: Number(bytes), files: Number(files) };
  }

  digest(path: string): Promise<WrittenFile> {
    return hashChunks(this.readChunks(path));
  }

  private pieceAt(path: string, start: number): Bytes {
    const [piece] = this.runForRow(
      "select bytes from edge_file_pieces join edge_files on id = file_id where path = ? and start = ?",
      path,
      start,
    );
    return new Uint8Array(piece as ArrayBuffer);
  }

  private entryAt(path: string): FileEntry | undefined {
    if (path === "") return { path, kind: "folder", size: 0, modifiedAt: 0 };
    return this.run(`${ENTRY} where path = ?`, path).map(entryOf)[0];
  }

  private expect(path: string, kind: FileEntry["kind"]): FileEntry {
    const entry = this.entryAt(path);
    if (entry?.kind === kind) return entry;
    if (entry) throw new FileProblem(kind === "file" ? "EISDIR" : "ENOTDIR", path);
    this.expect(parentFolder(path), "folder");
    throw new FileProblem("ENOENT", path);
  }

  /** Removes what is at the path, if something of this kind may take its place. */
  private vacate(path: string, kind: FileEntry["kind"] = "file"): void {
    if (!this.entryAt(path)) return;
    this.expect(path, kind);
    if (this.run(`${ENTRY} where folder = ? limit 1`, path).length > 0) {
      throw new FileProblem("ENOTEMPTY", path);
    }
    this.run("delete from edge_files where path = ?", path);
  }

  private makeFolders(path: string): void {
    if (this.entryAt(path)) return void this.expect(path, "folder");
    this.makeFolders(parentFolder(path));
    this.add(path, "folder", 0);
  }

  private add(path: string, kind: FileEntry["kind"], size: number): number {
    checkName(path);
    const values = [path, parentFolder(path), kind, size, Date.now()];
    const sql = "insert into edge_files values (null, ?, ?, ?, ?, ?) returning id";
    return Number(this.runForRow(sql, ...values)[0]);
  }

  private runForRow(sql: string, ...args: (string | number)[]): unknown[] {
    return required(this.run(sql, ...args)[0], "the statement gives a row");
  }

  private run(sql: string, ...args: (string | number | Uint8Array)[]): unknown[][] {
    return this.storage.sql
      .exec(sql, ...args)
      .raw()
      .toArray();
  }
}

function entryOf([path, kind, size, modifiedAt]: unknown[]): FileEntry {
  return { path, kind, size, modifiedAt } as FileEntry;
}

function checkName(path: string): void {
  if (Buffer.byteLength(baseName(path)) > MAX_NAME_BYTES)
    throw new FileProblem("ENAMETOOLONG", path);
}
