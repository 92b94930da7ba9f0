import {
  FileProblem,
  parentFolder,
  joinPath,
  resolvePath,
  formatBytes,
  type FileEntry,
  type WorkspaceLimits,
} from "@/lib/domain/files";
import { Problem } from "@/lib/util/problem";
import { SerialQueue } from "@/lib/util/serial-queue";
import { pluralize } from "@/lib/util/text";
import {
  rethrowAsFileProblem,
  type StorageUsage,
  type Bytes,
  type FileStore,
  type WrittenFile,
} from "./file-store";
import type { SnapshotStore } from "./snapshot-store";
import { Snapshots } from "./snapshots";

export interface WorkspaceDeps {
  /** For a copy, the chat whose snapshots it shares. */
  rootId?: string;
  store: FileStore;
  snapshotStore: SnapshotStore;
  limits: WorkspaceLimits;
  /** Records that the workspace exists, before anything of it does. */
  register: () => Promise<unknown>;
  /** Makes its folder hold every file, if the store reads some from elsewhere. */
  prepareFolder?: () => Promise<void>;
}

/** Changes that are made together, with no other in between. */
export interface WorkspaceEditor {
  /** Refuses growth that would break a limit. */
  checkRoom(more: StorageUsage): Promise<unknown>;
  makeFolder(path: string): Promise<void>;
  /** From elsewhere in the store, in place of any file that is there. */
  moveIn(place: string, path: string): Promise<void>;
  remove(path: string): Promise<void>;
}

/**
 * The files of one tree. It checks every path, holds the limits, and makes changes one at a time.
 * Nothing exists in the store until the first change.
 */
export class Workspace {
  private readonly store: FileStore;
  readonly limits: WorkspaceLimits;
  /** Where in the store the files are. */
  readonly location: string;
  readonly snapshots: Snapshots;
  private readonly versions = new Map<string, number>();
  private readonly changes = new SerialQueue();
  private used: StorageUsage | undefined;
  private state: "unmade" | "made" | "deleted" = "unmade";

  constructor(
    private readonly id: string,
    private readonly deps: WorkspaceDeps,
  ) {
    this.store = deps.store;
    this.limits = deps.limits;
    this.location = `${id}/files`;
    this.snapshots = new Snapshots(deps.rootId ?? id, {
      files: deps.store,
      store: deps.snapshotStore,
      maxBytes: () => this.limits.snapshotBytes,
      placeOf: (path) => this.storePathOf(path),
      change: (work) => this.change(work),
    });
  }

  async stat(path: string): Promise<FileEntry | null> {
    if (path === "") return { path, kind: "folder", size: 0, modifiedAt: 0 };
    const entry = await this.at(path, (place) => this.store.stat(place));
    return entry && { ...entry, path };
  }

  /** Folders first, then by name. */
  async list(folder: string): Promise<FileEntry[]> {
    if (folder === "" && !(await this.store.stat(this.location))) return [];
    const entries = await this.at(folder, (place) => this.store.list(place));
    return entries
      .map((entry) => ({ ...entry, path: entry.path.slice(this.location.length + 1) }))
      .toSorted(inListOrder);
  }

  /** All beneath a folder, in the order of `list`. It goes into the folders that `enters` allows. */
  async *walk(
    folder: string,
    enters: (entry: FileEntry) => boolean = () => true,
  ): AsyncGenerator<FileEntry> {
    for (const entry of await this.list(folder)) {
      yield entry;
      if (entry.kind === "folder" && enters(entry)) yield* this.walk(entry.path, enters);
    }
  }

  async read(path: string): Promise<Bytes> {
    const bytes = await this.readPrefix(path, this.limits.fileBytes + 1);
    this.checkSize(path, bytes);
    return bytes;
  }

  readPrefix(path: string, maxBytes: number): Promise<Bytes> {
    return this.at(path, (place) => this.store.read(place, maxBytes));
  }

  /** For a file of any size. It is open from the first chunk until the last, or `return`. */
  async *readChunks(path: string): AsyncGenerator<Bytes, void> {
    const place = this.storePathOf(path);
    try {
      yield* this.store.readChunks(place);
    } catch (error) {
      rethrowAsFileProblem(path)(error as { code?: unknown });
    }
  }

  /** Far quicker than `readChunks`. False if the store cannot do it. */
  async copyOut(path: string, target: string): Promise<boolean> {
    return this.at(path, async (place) => (await this.store.copyOut?.(place, target)) ?? false);
  }

  digest(path: string): Promise<WrittenFile> {
    return this.at(path, (place) => this.store.digest(place));
  }

  /** Rises with each write to the path, other than a real program's. */
  versionOf(path: string): number {
    return this.versions.get(path) ?? 0;
  }

  /** Makes the folders above it. With a `version`, it refuses a file that has changed since. */
  write(path: string, bytes: Uint8Array, version?: number): Promise<void> {
    return this.change(async () => {
      if (version !== undefined && version !== this.versionOf(path)) {
        throw new FileProblem("ESTALE", path);
      }
      await this.put(path, bytes);
    });
  }

  /** Reads and writes with no other change in between. `revise` gets null if there is no file. */
  update(path: string, revise: (old: Bytes | null) => Uint8Array): Promise<void> {
    return this.change(async () => {
      const old = (await this.stat(path)) && (await this.read(path));
      await this.put(path, revise(old));
    });
  }

  makeFolder(path: string): Promise<void> {
    return this.change(async () => {
      await this.reserve({ bytes: 0, files: await this.countMissing(path) });
      await this.at(path, (place) => this.store.makeFolder(place));
    });
  }

  move(from: string, to: string): Promise<void> {
    return this.change(async () => {
      if (from === "" || to === "") throw new FileProblem("EINVAL", "", "cannot be moved");
      const replaced = from === to ? null : await this.stat(to);
      await this.at(from, (source) => this.store.move(source, this.storePathOf(to)));
      if (replaced) await this.reserve({ bytes: -replaced.size, files: -1 });
      this.versions.set(to, this.versionOf(to) + 1);
    });
  }

  remove(path: string): Promise<void> {
    return this.change(async () => {
      if (path === "") throw new FileProblem("EACCES", "", "cannot be removed");
      await this.at(path, (place) => this.clear(place));
    });
  }

  /** Moves files in from elsewhere in the store, with no other change after `plan` has run. */
  moveIn(plan: () => Promise<{ place: string; path: string }[]>): Promise<void> {
    return this.change(async () => {
      for (const { place, path } of await plan()) {
        await this.reserve(await this.store.measure(place).catch(rethrowAsFileProblem(path)));
        await this.at(path, (target) => this.store.move(place, target));
      }
    });
  }

  moveOut(path: string, place: string): Promise<void> {
    return this.change(async () => {
      await this.at(path, (source) => this.store.move(source, place));
      await this.recount();
    });
  }

  /** Only `checkRoom` holds `work` to the limits. */
  edit<Result>(work: (editor: WorkspaceEditor) => Promise<Result>): Promise<Result> {
    const alter = async (path: string, step: (place: string) => Promise<void>): Promise<void> => {
      this.used = undefined;
      await this.at(path, step);
      this.versions.set(path, this.versionOf(path) + 1);
    };
    return this.change(() =>
      work({
        checkRoom: (more) => this.usageAfter(more),
        makeFolder: (path) => alter(path, (place) => this.store.makeFolder(place)),
        moveIn: (from, path) => alter(path, (place) => this.store.move(from, place)),
        remove: (path) => alter(path, (place) => this.store.remove(place)),
      }),
    );
  }

  /** Readies the folder at `location` for a real program, and returns its usage. */
  ensureCreated(): Promise<StorageUsage> {
    const { prepareFolder } = this.deps;
    return this.change(async () => {
      await prepareFolder?.();
      return prepareFolder ? this.recount() : this.usage();
    });
  }

  /** Measures usage again, which is needed after a real program has changed the files. */
  async recount(): Promise<StorageUsage> {
    const { bytes, files } = await this.at("", (place) => this.store.measure(place));
    // Less the workspace's own folder.
    return (this.used = { bytes, files: files - 1 });
  }

  /** Names the limit that growing from one amount to another breaks, if any. */
  exceededLimit(from: StorageUsage, to: StorageUsage): string | undefined {
    const { bytes, files } = this.limits;
    if (to.bytes > Math.max(bytes, from.bytes)) return formatBytes(bytes);
    if (to.files > Math.max(files, from.files)) return `${pluralize(files, "file")} and folders`;
    return undefined;
  }

  /** Removes everything, after the changes under way, and refuses later ones. */
  async destroy(): Promise<void> {
    await this.changes.run(async () => void (this.state = "deleted"));
    await this.store.remove(this.id);
  }

  private change<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.changes.run(async () => {
      if (this.state === "deleted") throw new Problem(404, "This chat has been deleted.");
      if (this.state === "unmade") {
        await this.deps.register();
        await this.store.makeFolder(this.location).catch(rethrowAsFileProblem(""));
        this.state = "made";
      }
      const before = this.used;
      return work().catch((error: unknown) => {
        this.used = before;
        throw error;
      });
    });
  }

  private async put(path: string, bytes: Uint8Array): Promise<void> {
    this.checkSize(path, bytes);
    const old = await this.stat(path);
    const files = old ? 0 : 1 + (await this.countMissing(parentFolder(path)));
    await this.reserve({ bytes: bytes.length - (old?.size ?? 0), files });
    await this.at(path, (place) => this.store.write(place, bytes));
    this.versions.set(path, this.versionOf(path) + 1);
  }

  private async clear(place: string): Promise<void> {
    const { bytes, files } = await this.store.measure(place);
    await this.reserve({ bytes: -bytes, files: -files });
    await this.store.remove(place);
  }

  private async countMissing(folder: string): Promise<number> {
    return (await this.stat(folder)) ? 0 : 1 + (await this.countMissing(parentFolder(folder)));
  }

  private async reserve(more: StorageUsage): Promise<void> {
    this.used = await this.usageAfter(more);
  }

  private async usageAfter(more: StorageUsage): Promise<StorageUsage> {
    const used = await this.usage();
    const after = { bytes: used.bytes + more.bytes, files: used.files + more.files };
    const limit = this.exceededLimit(used, after);
    if (limit) throw new Problem(413, `A workspace holds at most ${limit}. Remove some first.`);
    return after;
  }

  private async usage(): Promise<StorageUsage> {
    return this.used ?? this.recount();
  }

  private checkSize(path: string, bytes: Uint8Array): void {
    const { fileBytes } = this.limits;
    if (bytes.length <= fileBytes) return;
    throw new FileProblem(
      "EFBIG",
      path,
      `is over the limit of ${formatBytes(fileBytes)} for a file`,
    );
  }

  private async at<Result>(
    path: string,
    work: (place: string) => Promise<Result>,
  ): Promise<Result> {
    return work(this.storePathOf(path)).catch(rethrowAsFileProblem(path));
  }

  private storePathOf(path: string): string {
    return joinPath(this.location, resolvePath(path));
  }
}

function inListOrder(a: FileEntry, b: FileEntry): number {
  return Number(b.kind === "folder") - Number(a.kind === "folder") || (a.path < b.path ? -1 : 1);
}
