import { FileProblem, joinPath, parentFolder, type FileEntry } from "@/lib/domain/files";
import type { Chunks } from "@/lib/util/chunks";
import { ignoreMissing } from "../copy";
import type { Bytes, FileStore, StorageUsage, WrittenFile } from "../file-store";
import { stampOf } from "./baseline";
import { readJson, writeJson } from "./json-files";

/** What an overlay must remember besides its files. Paths are from its top. */
interface OverlayRecord {
  /** What it has removed of the lower folder, with all that is beneath. */
  removed: Set<string>;
  /** Once it is detached, all that it held then. A file that it had not written has its stamp. */
  detached: Map<string, string> | null;
}

/**
 * A store in which the folder `upper` looks like a copy of `lower`, but holds only what has been
 * written to it. The rest is read from `lower`, which it never changes. Its user makes one change
 * at a time. A place outside `upper` is the store's own.
 */
export class Overlay implements FileStore {
  private known: Promise<OverlayRecord> | undefined;

  constructor(
    private readonly store: FileStore,
    private readonly lower: string,
    private readonly upper: string,
    private readonly recordPlace: string,
  ) {}

  async stat(place: string): Promise<FileEntry | null> {
    const entry = await this.store.stat(await this.sourceOf(place));
    return entry && { ...entry, path: place };
  }

  async list(place: string): Promise<FileEntry[]> {
    const source = await this.sourceOf(place);
    const own = source === place ? await this.store.list(place) : [];
    const below = await this.below(place);
    if (!below || (source === place && (await this.store.stat(below))?.kind !== "folder")) {
      return own;
    }
    const { removed } = await this.record();
    const shown = (await this.store.list(below))
      .map((entry) => ({ ...entry, path: this.upper + entry.path.slice(this.lower.length) }))
      .filter(({ path }) => !removed.has(this.pathOf(path)));
    return [...new Map([...shown, ...own].map((entry) => [entry.path, entry])).values()];
  }

  async read(place: string, maxBytes: number): Promise<Bytes> {
    return this.store.read(await this.sourceOf(place), maxBytes);
  }

  async *readChunks(place: string): AsyncGenerator<Bytes, void> {
    yield* this.store.readChunks(await this.sourceOf(place));
  }

  async digest(place: string): Promise<WrittenFile> {
    return this.store.digest(await this.sourceOf(place));
  }

  /** Only what it holds itself takes up room. */
  measure(place: string): Promise<StorageUsage> {
    return this.store.measure(place);
  }

  async write(place: string, bytes: Uint8Array): Promise<void> {
    await this.prepareToWrite(place);
    await this.store.write(place, bytes);
  }

  async writeChunks(place: string, chunks: Chunks): Promise<WrittenFile> {
    await this.prepareToWrite(place);
    return this.store.writeChunks(place, chunks);
  }

  async makeFolder(place: string): Promise<void> {
    await this.refuseUnlessFolders(place);
    await this.store.makeFolder(place);
  }

  async copy(from: string, to: string): Promise<void> {
    await this.makeFolder(parentFolder(to));
    await this.store.copy(await this.sourceOf(from), to);
  }

  async move(from: string, to: string): Promise<void> {
    const [source, target] = [await this.stat(from), await this.stat(to)];
    if (!source || !(await this.stat(parentFolder(to)))) throw new FileProblem("ENOENT", from);
    if (from === to) return;
    await this.makeFolder(parentFolder(to));
    // With both of them held, the store refuses just what it would without an overlay.
    for (const entry of target ? [source, target] : [source]) await this.copyUp(entry);
    await this.store.move(from, to);
    await this.hide(from);
  }

  async remove(place: string): Promise<void> {
    await this.hide(place);
    await this.store.remove(place);
  }

  /** Copies all that it still reads from the lower folder, for a program that needs a real one. */
  async detach(): Promise<void> {
    const record = await this.record();
    if (record.detached) return;
    const detached = new Map<string, string>();
    for (const entry of await this.list(this.upper)) await this.copyUp(entry, detached);
    await this.save({ ...record, detached });
  }

  /** Whether it has had this path of the lower folder, and no longer reads it from there. */
  async hasLetGo(path: string): Promise<boolean> {
    return (await this.record()).detached?.has(path) || this.isRemoved(path);
  }

  /** The files and folders that it has written, each folder before what is in it. */
  async *written(folder = this.upper): AsyncGenerator<FileEntry> {
    if (!(await this.store.stat(folder))) return;
    const { detached } = await this.record();
    for (const entry of await this.store.list(folder)) {
      const path = this.pathOf(entry.path);
      const copied = detached?.get(path);
      if (copied === undefined || copied !== (await stampOf(this.store, entry)))
        yield { ...entry, path };
      if (entry.kind === "folder") yield* this.written(entry.path);
    }
  }

  /** Forgets every change, so that it shows the lower folder again. */
  async clear(): Promise<void> {
    await this.store.remove(this.recordPlace);
    this.known = undefined;
    await this.store.remove(this.upper);
  }

  private async sourceOf(place: string): Promise<string> {
    const below = await this.below(place);
    const isBelow = below && !(await this.store.stat(place)) && (await this.store.stat(below));
    return isBelow ? below : place;
  }

  /** The same place in the lower folder, unless that is hidden. */
  private async below(place: string): Promise<string | undefined> {
    if (!`${place}/`.startsWith(`${this.upper}/`)) return undefined;
    const path = this.pathOf(place);
    const isHidden = (await this.record()).detached || (await this.isRemoved(path));
    return isHidden ? undefined : joinPath(this.lower, path);
  }

  private async isRemoved(path: string): Promise<boolean> {
    const { removed } = await this.record();
    for (let at = path; at !== ""; at = parentFolder(at)) if (removed.has(at)) return true;
    return false;
  }

  private pathOf(place: string): string {
    return place.slice(this.upper.length + 1);
  }

  /** A file is copied first, since writing to it keeps its mode. */
  private async prepareToWrite(place: string): Promise<void> {
    await this.refuseUnlessFolders(parentFolder(place));
    const old = await this.stat(place);
    if (old?.kind === "folder") throw new FileProblem("EISDIR", place);
    if (old?.kind === "other") throw new FileProblem("EPERM", place);
    if (old) await this.copyUp(old);
  }

  /** The store cannot see that the lower folder has a file in the way. */
  private async refuseUnlessFolders(place: string): Promise<void> {
    if (!(await this.below(place))) return;
    const entry = await this.stat(place);
    if (!entry) return this.refuseUnlessFolders(parentFolder(place));
    if (entry.kind !== "folder") throw new FileProblem("ENOTDIR", place);
  }

  /** With all that is beneath it. What it then holds is noted in `stamps`. */
  private async copyUp(entry: FileEntry, stamps?: Map<string, string>): Promise<void> {
    const { path: place, kind } = entry;
    const source = await this.sourceOf(place);
    if (source !== place) {
      await this.store.makeFolder(kind === "folder" ? place : parentFolder(place));
      if (kind !== "folder") await this.store.copy(source, place).catch(ignoreMissing);
    }
    const held = stamps && (await this.store.stat(place));
    if (held)
      stamps.set(
        this.pathOf(place),
        source === place ? "written" : await stampOf(this.store, held),
      );
    if (kind === "folder")
      for (const inner of await this.list(place)) await this.copyUp(inner, stamps);
  }

  private async hide(place: string): Promise<void> {
    const below = await this.below(place);
    if (!below || !(await this.store.stat(below))) return;
    const record = await this.record();
    await this.save({ ...record, removed: new Set(record.removed).add(this.pathOf(place)) });
  }

  private record(): Promise<OverlayRecord> {
    return (this.known ??= this.load().catch((error: unknown) => {
      this.known = undefined;
      throw error;
    }));
  }

  private async load(): Promise<OverlayRecord> {
    const stored = await readJson<StoredRecord>(this.store, this.recordPlace);
    const [removed, detached] = stored ?? [[], null];
    return { removed: new Set(removed), detached: detached && new Map(detached) };
  }

  private async save(record: OverlayRecord): Promise<void> {
    const stored: StoredRecord = [[...record.removed], record.detached && [...record.detached]];
    await writeJson(this.store, this.recordPlace, stored);
    this.known = Promise.resolve(record);
  }
}

type StoredRecord = [removed: string[], detached: [string, string][] | null];
