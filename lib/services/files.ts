import { withAuthorizedSession } from "@/lib/access/authorized-session";
import type { ChatAction } from "@/lib/access/policy";
import type { SessionReader } from "@/lib/access/session-reader";
import type { Database } from "@/lib/db/connection";
import type { SharedFile, ShareRow } from "@/lib/db/schema/shares";
import type { FileEntry, FileListing } from "@/lib/domain/files";
import { FileProblem, MAX_LISTED_FILES, resolvePath } from "@/lib/domain/files";
import type { Principal } from "@/lib/domain/principal";
import { parsePreviewToken } from "@/lib/domain/share-paths";
import type { NewShare, Reader } from "@/lib/domain/shares";
import { historyRangesOf } from "@/lib/store/history-ranges";
import { readShare } from "@/lib/store/shares";
import { readOutput } from "@/lib/store/tool-outputs";
import type { Agent } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import type { Bytes } from "@/lib/tools/workspace/file-store";
import type { Workspace } from "@/lib/tools/workspace/workspace";
import type { Workspaces } from "@/lib/tools/workspace/workspaces";
import { Problem } from "@/lib/util/problem";
import { discardCopies, LinkFiles, prepareSharedFiles, type FileSource } from "./files/link-files";
import type { Shares } from "./shares";

/** A download of many files checks its reader's access once for each batch of this size. */
const BATCH = { files: 64, bytes: 1_000_000 };

interface FilesDeps {
  database: Database;
  trees: TreeCache;
  sessionReader: SessionReader;
  shares: Shares;
  workspaces: Workspaces;
}

/** What a reader can do with a tree's files, and with its tools' long answers. */
export class Files {
  constructor(private readonly deps: FilesDeps) {}

  /** Runs `work` on the workspace of a session's tree, if the principal has the right. */
  private withWorkspace<Result>(
    principal: Principal,
    action: ChatAction,
    id: string,
    work: (workspace: Workspace, agent: Agent) => Promise<Result>,
  ): Promise<Result> {
    return withAuthorizedSession(this.deps.trees, principal, action, id, (agent) =>
      work(this.deps.workspaces.of(agent.tree), agent),
    );
  }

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

  /** Skips a file that has since been removed, and throws if the reader loses access. */
  async *readEach(
    identify: () => Promise<Reader>,
    id: string,
    entries: FileEntry[],
  ): AsyncGenerator<FileEntry & { bytes: Bytes }> {
    for (const batch of batchesOf(entries)) {
      const contents = await this.withFileSource(await identify(), id, (source) =>
        Promise.all(batch.map(({ path }) => source.read(path).catch(unlessRemoved))),
      );
      for (const [at, bytes] of contents.entries()) if (bytes) yield { ...batch[at]!, bytes };
    }
  }

  /** With `maxBytes`, reads only the start of the file. */
  read(reader: Reader, id: string, given: string, maxBytes?: number): Promise<Bytes> {
    return this.withFileSource(reader, id, (source) => {
      const path = resolvePath(given);
      if (path === "") throw new FileProblem("EISDIR", path);
      return maxBytes ? source.readPrefix(path, maxBytes) : source.read(path);
    });
  }

  readToolOutput(principal: Principal, id: string, callId: string): Promise<string> {
    return this.withWorkspace(principal, "read", id, async (_workspace, { session }) => {
      const found = await readOutput(this.deps.database, historyRangesOf(session), callId);
      if (found) return found.text;
      throw new Problem(404, "This session has no long answer to a call with this id.");
    });
  }

  /** Creates a share link with the files that `terms` selects. */
  createShare(
    principal: Principal,
    id: string,
    terms: NewShare,
  ): Promise<ShareRow & { title: string }> {
    return this.withWorkspace(principal, "own", id, async (workspace) => {
      const files: SharedFile[] = [];
      try {
        for await (const file of prepareSharedFiles(workspace, terms)) files.push(file);
        return await this.deps.shares.create(principal, id, terms, files);
      } catch (error) {
        await discardCopies(workspace, files);
        throw error;
      }
    });
  }

  /** Ends a share link, and frees the copies that it had. */
  async revokeShare(principal: Principal, shareId: string): Promise<ShareRow> {
    const share = await this.deps.shares.revoke(principal, shareId);
    await this.withWorkspace(principal, "own", share.rootId, (files) =>
      discardCopies(files, share.files),
    );
    return share;
  }

  private async withFileSource<Result>(
    reader: Reader,
    id: string,
    work: (source: FileSource) => Promise<Result>,
  ): Promise<Result> {
    if (reader.kind !== "link") return this.withWorkspace(reader, "read", id, work);
    // Refuses a session that is out of the link's reach.
    await this.deps.sessionReader.withSession(reader, "read", id, () => {});
    const selected = parsePreviewToken(reader.id)
      ? reader.files.map((path) => ({ path: resolvePath(path) }))
      : ((await readShare(this.deps.database, reader.id))?.files ?? []);
    return this.deps.trees.withSession(id, ({ tree }) =>
      work(new LinkFiles(this.deps.workspaces.of(tree), selected)),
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
