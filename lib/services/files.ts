import { withAuthorizedSession } from "@/lib/access/authorized-session";
import type { SessionReader } from "@/lib/access/session-reader";
import type { Database } from "@/lib/db/connection";
import type { SharedFile } from "@/lib/db/schema/shares";
import type { FileEntry, FileListing, FileVersion } from "@/lib/domain/files";
import { FileProblem, MAX_LISTED_FILES, resolvePath } from "@/lib/domain/files";
import { parsePreviewToken } from "@/lib/domain/share-paths";
import type { Reader } from "@/lib/domain/shares";
import { readShare } from "@/lib/store/shares";
import type { TreeCache } from "@/lib/store/tree-cache";
import type { Bytes } from "@/lib/tools/workspace/file-store";
import type { Workspaces } from "@/lib/tools/workspace/workspaces";
import { required } from "@/lib/util/assert";
import { collectBytes, type Chunks } from "@/lib/util/chunks";
import { LinkFiles, type FileSource } from "./files/link-files";
import { readShownFiles } from "./files/shown-files";

/** A download of many files checks its reader's access once for each batch of this size. */
const BATCH = { files: 64, bytes: 1_000_000 };
/** A larger file is given in chunks. */
const MAX_HELD_BYTES = 10_000_000;

interface FilesDeps {
  database: Database;
  trees: TreeCache;
  sessionReader: SessionReader;
  workspaces: Workspaces;
}

/** What a reader can do with a tree's files. */
export class Files {
  constructor(private readonly deps: FilesDeps) {}

  list(reader: Reader, id: string, folder: string): Promise<FileListing> {
    return this.withFileSource(reader, id, async (source) => {
      const entries = await source.list(resolvePath(folder));
      return { entries: entries.slice(0, MAX_LISTED_FILES), total: entries.length };
    });
  }

  /** Every file beneath a folder. */
  listRecursively(reader: Reader, id: string, folder: string): Promise<FileEntry[]> {
    return this.withFileSource(reader, id, async (source) => {
      const files: FileEntry[] = [];
      for await (const entry of source.walk(resolvePath(folder))) {
        if (entry.kind === "file") files.push(entry);
      }
      return files;
    });
  }

  /** Skips a small file that has since been removed, and throws if the reader loses access. */
  async *readEach(
    identify: () => Promise<Reader>,
    id: string,
    entries: FileEntry[],
  ): AsyncGenerator<FileEntry & ({ bytes: Bytes } | { chunks: Chunks })> {
    for (const batch of batchesOf(entries)) {
      const files = await this.withFileSource(await identify(), id, (source) =>
        Promise.all(
          batch.map(async (entry) => {
            const chunks = source.readChunks(entry.path);
            if (entry.size > MAX_HELD_BYTES) return { ...entry, chunks };
            return collectBytes(chunks).then((bytes) => ({ ...entry, bytes }), unlessRemoved);
          }),
        ),
      );
      yield* files.filter((file) => file !== undefined);
    }
  }

  /** With `maxBytes`, reads only the start of the file. */
  read(reader: Reader, id: string, file: FileVersion, maxBytes?: number): Promise<Bytes> {
    return collectBytes(this.readChunks(reader, id, file), maxBytes);
  }

  /** As `read`, for a file of any size. Nothing is checked or opened until the first chunk. */
  async *readChunks(reader: Reader, id: string, file: FileVersion): AsyncGenerator<Bytes, void> {
    const { trees, workspaces } = this.deps;
    const { digest } = file;
    const path = resolvePath(file.path);
    if (digest !== undefined) {
      await this.checkMayReadVersion(reader, id, path, digest);
      return yield* await trees.withSession(id, ({ tree }) =>
        workspaces.usedBy(tree.root).snapshots.readChunks(digest, path),
      );
    }
    yield* await this.withFileSource(reader, id, (source) => {
      if (path === "") throw new FileProblem("EISDIR", path);
      return source.readChunks(path);
    });
  }

  /** A member reads any snapshot of the chat, and a link only one that its own pages show. */
  private checkMayReadVersion(
    reader: Reader,
    id: string,
    path: string,
    digest: string,
  ): Promise<void> {
    const { database, sessionReader } = this.deps;
    return sessionReader.withSession(reader, "read", id, async ({ tree }, projection) => {
      if (reader.kind !== "link") return;
      const { sessionId, childTranscripts } = reader;
      const top = required(tree.agents.get(sessionId), "a link reads only its own subtree");
      const shown = await readShownFiles(database, top, projection, { childTranscripts, digest });
      if (shown.some((file) => file.path === path && file.digest === digest)) return;
      throw new FileProblem("ENOENT", path);
    });
  }

  private async withFileSource<Result>(
    reader: Reader,
    id: string,
    work: (source: FileSource) => Result | Promise<Result>,
  ): Promise<Result> {
    const { database, trees, sessionReader, workspaces } = this.deps;
    if (reader.kind !== "link") {
      return withAuthorizedSession(trees, reader, "read", id, (agent) =>
        work(workspaces.usedBy(agent)),
      );
    }
    // Refuses a session that is out of the link's reach.
    await sessionReader.withSession(reader, "read", id, () => {});
    const selected: SharedFile[] = parsePreviewToken(reader.id)
      ? reader.files.map((path) => ({ path: resolvePath(path) }))
      : ((await readShare(database, reader.id))?.files ?? []);
    // A file that had gone when the link was frozen must not appear if it comes back.
    const served = selected.filter(({ copy }) => reader.frozenAt === null || copy);
    return trees.withSession(id, ({ tree }) =>
      work(new LinkFiles(workspaces.usedBy(tree.root), served)),
    );
  }
}

function* batchesOf(entries: FileEntry[]): Generator<FileEntry[]> {
  let batch: FileEntry[] = [];
  let bytes = 0;
  for (const entry of entries) {
    bytes += entry.size;
    if (batch.push(entry) < BATCH.files && bytes < BATCH.bytes) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

function unlessRemoved(error: unknown): undefined {
  if (error instanceof FileProblem && error.code === "ENOENT") return undefined;
  throw error;
}
