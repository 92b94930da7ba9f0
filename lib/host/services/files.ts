import type { ChatAction } from "@/lib/access/policy";
import { withRight } from "@/lib/access/with-right";
import type { FileEntry, FileListing } from "@/lib/domain/files";
import { FileProblem, MAX_LISTED_FILES, resolvePath } from "@/lib/domain/files";
import type { Principal } from "@/lib/domain/principal";
import { Problem } from "@/lib/domain/problem";
import { previewIn } from "@/lib/domain/share-paths";
import type { NewShare, Reader } from "@/lib/domain/shares";
import type { Database } from "@/lib/store/connection";
import { stretchesOf } from "@/lib/store/lineage";
import { readOutput } from "@/lib/store/outputs";
import type { SharedFile, ShareRow } from "@/lib/store/schema/shares";
import { readShare } from "@/lib/store/shares";
import type { Agent } from "@/lib/store/tree";
import type { Bytes } from "@/lib/tools/workspace/file-store";
import type { Workspace } from "@/lib/tools/workspace/workspace";
import type { Workspaces } from "@/lib/tools/workspace/workspaces";
import type { Engine } from "../engine";
import { discardCopies, LinkFiles, tickFiles, type FileSource } from "./link-files";

/** A download of many files checks its reader's access once for each batch of this size. */
const PORTION = { files: 64, bytes: 1_000_000 };

/** What a reader can do with a tree's files, and with its tools' long answers. */
export class Files {
  constructor(
    private readonly engine: Pick<Engine, "forest" | "sessions" | "shares">,
    private readonly workspaces: Workspaces,
    private readonly database: Database,
  ) {}

  /** Runs `work` on the workspace of a session's tree, if the principal has the right. */
  private use<Result>(
    principal: Principal,
    action: ChatAction,
    id: string,
    work: (workspace: Workspace, agent: Agent) => Promise<Result>,
  ): Promise<Result> {
    return withRight(this.engine.forest, principal, action, id, (agent) =>
      work(this.workspaces.of(agent.tree), agent),
    );
  }

  list(reader: Reader, id: string, folder: string): Promise<FileListing> {
    return this.reading(reader, id, async (source) => {
      const entries = await source.list(resolvePath(folder));
      return { entries: entries.slice(0, MAX_LISTED_FILES), total: entries.length };
    });
  }

  /** Every file beneath a folder. */
  beneath(reader: Reader, id: string, folder: string): Promise<FileEntry[]> {
    return this.reading(reader, id, async (source) => {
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
    for (const portion of portionsOf(entries)) {
      const contents = await this.reading(await identify(), id, (source) =>
        Promise.all(portion.map(({ path }) => source.read(path).catch(unlessRemoved))),
      );
      for (const [at, bytes] of contents.entries()) if (bytes) yield { ...portion[at]!, bytes };
    }
  }

  /** With `maxBytes`, reads only the start of the file. */
  read(reader: Reader, id: string, given: string, maxBytes?: number): Promise<Bytes> {
    return this.reading(reader, id, (source) => {
      const path = resolvePath(given);
      if (path === "") throw new FileProblem("EISDIR", path);
      return maxBytes ? source.readOpening(path, maxBytes) : source.read(path);
    });
  }

  output(principal: Principal, id: string, callId: string): Promise<string> {
    return this.use(principal, "read", id, async (_workspace, { session }) => {
      const found = await readOutput(this.database, stretchesOf(session), callId);
      if (found) return found.text;
      throw new Problem(404, "This session has no long answer to a call with this id.");
    });
  }

  /** Creates a share link with the files that `terms` selects. */
  share(principal: Principal, id: string, terms: NewShare): Promise<ShareRow & { title: string }> {
    return this.use(principal, "own", id, async (workspace) => {
      const files: SharedFile[] = [];
      try {
        for await (const file of tickFiles(workspace, terms)) files.push(file);
        return await this.engine.shares.create(principal, id, terms, files);
      } catch (error) {
        await discardCopies(workspace, files);
        throw error;
      }
    });
  }

  /** Ends a share link, and frees the copies that it had. */
  async revoke(principal: Principal, shareId: string): Promise<ShareRow> {
    const share = await this.engine.shares.revoke(principal, shareId);
    await this.use(principal, "own", share.rootId, (files) => discardCopies(files, share.files));
    return share;
  }

  private async reading<Result>(
    reader: Reader,
    id: string,
    work: (source: FileSource) => Promise<Result>,
  ): Promise<Result> {
    if (reader.kind !== "link") return this.use(reader, "read", id, work);
    // Refuses a session that is out of the link's reach.
    await this.engine.sessions.get(reader, id);
    const ticked = previewIn(reader.id)
      ? reader.files.map((path) => ({ path: resolvePath(path) }))
      : ((await readShare(this.database, reader.id))?.files ?? []);
    return this.engine.forest.use(id, ({ tree }) =>
      work(new LinkFiles(this.workspaces.of(tree), ticked)),
    );
  }
}

function* portionsOf(entries: FileEntry[]): Generator<FileEntry[]> {
  let portion: FileEntry[] = [];
  let bytes = 0;
  for (const entry of entries) {
    bytes += entry.size;
    if (portion.push(entry) < PORTION.files && bytes < PORTION.bytes) continue;
    yield portion;
    [portion, bytes] = [[], 0];
  }
  if (portion.length > 0) yield portion;
}

function unlessRemoved(error: unknown): undefined {
  if (error instanceof FileProblem && error.code === "ENOENT") return undefined;
  throw error;
}
