import { FileProblem, formatBytes, type FileSnapshot, type Snapshot } from "@/lib/domain/files";
import { required } from "@/lib/util/assert";
import { digestOfBytes } from "@/lib/util/digest";
import { Problem } from "@/lib/util/problem";
import { rethrowAsFileProblem, type Bytes, type FileStore } from "./file-store";
import type { Holder, SnapshotStore } from "./snapshot-store";

interface SnapshotsDeps {
  files: FileStore;
  store: SnapshotStore;
  maxBytes(): number;
  /** Where a path of the workspace is in `files`. */
  placeOf(path: string): string;
  /** Runs work between the workspace's changes, unless its chat has been deleted. */
  change<Result>(work: () => Promise<Result>): Promise<Result>;
}

/** The content that one tree keeps unchanged, by its SHA-256. It reaches no other tree's. */
export class Snapshots {
  private adoption: Promise<void> | undefined;

  constructor(
    private readonly rootId: string,
    private readonly deps: SnapshotsDeps,
  ) {}

  /** Keeps files of the workspace as they are now: all of them, or none if they do not fit. */
  take(paths: string[], holder?: Holder): Promise<FileSnapshot[]> {
    return this.takeFrom(new Map(paths.map((path) => [path, this.deps.placeOf(path)])), holder);
  }

  async takeOne(path: string, holder?: Holder): Promise<FileSnapshot> {
    return required((await this.take([path], holder))[0], "each path gives a snapshot");
  }

  /** As `take`, for files anywhere in the file store, given by the paths to report them under. */
  takeFrom(places: ReadonlyMap<string, string>, holder: Holder = "chat"): Promise<FileSnapshot[]> {
    const { files, store } = this.deps;
    return this.deps.change(async () => {
      const sources = new Map<FileSnapshot, string>();
      for (const [path, place] of places) {
        const snapshot = await files.digest(place).catch(rethrowAsFileProblem(path));
        sources.set({ path, ...snapshot }, place);
      }
      await this.hold([...sources.keys()], holder);
      for (const [{ path, digest }, place] of sources) {
        const copy = async (draft: string): Promise<void> => {
          const copied = await files.writeChunks(draft, files.readChunks(place));
          // A real program can write to the file at any time.
          if (copied.digest !== digest) throw new FileProblem("EBUSY", path);
        };
        await store.fill(digest, copy).catch(rethrowAsFileProblem(path));
      }
      return [...sources.keys()];
    });
  }

  /** Keeps bytes that are no file, such as a picture for a model. Returns their digest. */
  async put(bytes: Bytes, holder: Holder = "chat"): Promise<string> {
    const { files, store } = this.deps;
    const digest = await digestOfBytes(bytes);
    await this.deps.change(async () => {
      await this.hold([{ digest, size: bytes.length }], holder);
      await store
        .fill(digest, (draft) => files.write(draft, bytes))
        .catch(rethrowAsFileProblem(digest));
    });
    return digest;
  }

  /** Keeps those of these that another tree has, without copying any bytes. */
  async inherit(from: Snapshots, digests: string[]): Promise<void> {
    const held = await from.find(digests);
    if (held.length > 0) await this.deps.change(() => this.hold(held, "chat"));
  }

  /** Refuses one that this tree does not hold as if `path` did not exist. */
  async read(digest: string, maxBytes = Infinity, path = digest): Promise<Bytes> {
    const place = await this.placeOf(digest, path);
    return this.deps.files.read(place, maxBytes).catch(rethrowAsFileProblem(path));
  }

  /** As `read`, for content of any size. */
  async *readChunks(digest: string, path = digest): AsyncGenerator<Bytes, void> {
    const place = await this.placeOf(digest, path);
    try {
      yield* this.deps.files.readChunks(place);
    } catch (error) {
      rethrowAsFileProblem(path)(error as { code?: unknown });
    }
  }

  /** Frees what only this holder needed. */
  async release(holder: Exclude<Holder, "chat">): Promise<void> {
    await this.adoptOldFiles();
    await this.deps.store.release(this.rootId, holder);
  }

  private async placeOf(digest: string, path: string): Promise<string> {
    if ((await this.find([digest])).length === 0) throw new FileProblem("ENOENT", path);
    return this.deps.store.placeOf(digest);
  }

  private async find(digests: string[]): Promise<Snapshot[]> {
    await this.adoptOldFiles();
    return this.deps.store.heldBy(this.rootId, digests);
  }

  private async hold(wanted: Snapshot[], holder: Holder): Promise<void> {
    const { store } = this.deps;
    const added = new Map(wanted.map(({ digest, size }) => [digest, size]));
    for (const { digest } of await store.heldBy(this.rootId, [...added.keys()]))
      added.delete(digest);
    const more = [...added.values()].reduce((sum, size) => sum + size, 0);
    const limit = this.deps.maxBytes();
    if (more > 0 && (await store.bytesHeldBy(this.rootId)) + more > limit) {
      throw new Problem(
        413,
        `A chat keeps at most ${formatBytes(limit)} of snapshots, such as its attachments and the files that its replies show. Revoke a frozen link, or start a new chat.`,
      );
    }
    await store.hold(this.rootId, holder, wanted);
  }

  private adoptOldFiles(): Promise<void> {
    return (this.adoption ??= this.deps.store.adoptOldFiles(this.rootId).catch((error: unknown) => {
      this.adoption = undefined;
      throw error;
    }));
  }
}
