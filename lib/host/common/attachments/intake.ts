import { isUtf8 } from "node:buffer";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  documentTypeOf,
  MAX_FOLDER_BYTES,
  MAX_UPLOAD_BYTES,
  someOf,
  TEXT_SUFFIX,
  type DocumentType,
} from "@/lib/domain/attachments";
import { extensionOf, folderOf, isBinary, rasterTypeOf } from "@/lib/domain/files";
import { isProblem, Problem } from "@/lib/domain/problem";
import type { HttpClient } from "@/lib/net/http-client";
import type { Intake, Prepared, Source } from "../../services/attachments/intake";
import { safeName } from "../../services/attachments/names";
import type { Bundle } from "./bundle";
import type { Rendering } from "./documents";
import { GitRemote } from "./git-remote";
import type { Job } from "./job";

/** For all the documents of one folder. */
const FOLDER_READING_MS = 180_000;

/** Fixed-width exports pad these with NULs, for which the tools would take them as binary. */
const EXPORTS = ["csv", "tsv", "txt", "log"];

/** The parts of reading an upload that differ between platforms. */
export interface Readers {
  /** Calls `runReadJob` with the best isolation available. Only a clone has a `remote`. */
  run<Result>(job: Job, upload: AbortSignal, remote?: GitRemote): Promise<Result>;
  /** Returns the image in a form that models accept, or null if there is none. */
  pictureOf(bytes: Uint8Array): Promise<Uint8Array | null>;
  whyNoPicture: string;
}

/** `client` is the guarded one. */
export function intakeWith(client: HttpClient, readers: Readers): Intake {
  return (source, signal) => new Preparation(readers, client, signal).of(source);
}

/** Turns one upload into the files to store: unpacks it, and extracts the text of documents. */
class Preparation {
  constructor(
    private readonly readers: Readers,
    private readonly client: HttpClient,
    private readonly signal: AbortSignal,
  ) {}

  async of(source: Source): Promise<Prepared> {
    const { readers, signal } = this;
    if (source.kind === "git") {
      const remote = new GitRemote(source.url, this.client);
      return this.folder(remote.name, await this.clone(remote));
    }
    const { name, bytes } = source;
    if (source.kind === "folder") {
      const job = { type: "form", bytes, contentType: source.type } as const;
      return this.folder(name, await readers.run<Bundle>(job, signal).catch(naming(name)));
    }
    if (extensionOf(name) !== "zip") return this.file(safeName(name), bytes);
    const bundle = await readers.run<Bundle>({ type: "zip", bytes }, signal).catch(naming(name));
    return this.folder(name.slice(0, -".zip".length), bundle);
  }

  private async file(name: string, bytes: Uint8Array): Promise<Prepared> {
    const contents = new Map([["", bytes]]);
    const file = { kind: "file", name, size: bytes.length, files: 1, hasText: false } as const;
    if (rasterTypeOf(bytes)) {
      const picture = await this.readers.pictureOf(bytes);
      if (picture) return { attachment: { ...file, kind: "image" }, contents, picture };
      const warning = `${this.readers.whyNoPicture}, so the model cannot see it.`;
      return { attachment: { ...file, warning }, contents };
    }
    const { text, warning } = (await this.render(name, bytes)) ?? {
      warning: isBinary(bytes) ? "Agents cannot read this kind of file as text." : undefined,
    };
    if (text !== undefined) contents.set(TEXT_SUFFIX, Buffer.from(text));
    return { attachment: { ...file, hasText: text !== undefined, warning }, contents };
  }

  private async folder(name: string, { files, warning }: Bundle): Promise<Prepared> {
    const contents = new Map([...files].map(([path, bytes]) => [`/${path}`, bytes]));
    const size = [...files.values()].reduce((sum, bytes) => sum + bytes.length, 0);
    const notes = await this.addTexts(files, contents);
    const warnings = [warning, someOf(notes.toSorted())].filter(Boolean);
    return {
      attachment: {
        kind: "folder",
        name: safeName(name),
        size,
        files: files.size,
        hasText: contents.size > files.size,
        warning: warnings.join(" ") || undefined,
      },
      contents,
    };
  }

  /** Puts each document's text among the contents, and returns what went wrong with any. */
  private async addTexts(
    files: Bundle["files"],
    contents: Prepared["contents"],
  ): Promise<string[]> {
    const deadline = performance.now() + FOLDER_READING_MS;
    const folders = new Set([...files.keys()].map(folderOf));
    const waiting = [...files].filter(([path, bytes]) => readerFor(path, bytes));
    const notes: string[] = [];
    let room = MAX_FOLDER_BYTES;
    const textFor = async (path: string, bytes: Uint8Array): Promise<Rendering> => {
      const place = path + TEXT_SUFFIX;
      const isTaken = files.has(place) || [...folders].some((f) => `${f}/`.startsWith(`${place}/`));
      if (isTaken) return { warning: "The name for its text is taken by another file." };
      if (room > 0 && performance.now() < deadline) return (await this.render(path, bytes))!;
      return { warning: "The folder has too much to read. Attach this file by itself." };
    };
    const readOn = async (): Promise<void> => {
      for (let next; (next = waiting.pop());) {
        const [path, bytes] = next;
        const { text, warning } = await textFor(path, bytes);
        if (text !== undefined) contents.set(`/${path}${TEXT_SUFFIX}`, Buffer.from(text));
        if (warning) notes.push(`${JSON.stringify(path)} (${warning})`);
        room -= text?.length ?? 0;
      }
    };
    await Promise.all([readOn(), readOn()]);
    return notes;
  }

  /** Undefined for a file that needs no text beside it, or can have none. */
  private async render(path: string, bytes: Uint8Array): Promise<Rendering | undefined> {
    const type = readerFor(path, bytes);
    if (!type) return undefined;
    try {
      const rendering = await this.readers.run<Rendering>({ type, bytes }, this.signal);
      if (Buffer.byteLength(rendering.text ?? "") <= MAX_UPLOAD_BYTES) return rendering;
      return { warning: "Its text would be over 25 MB. Attach it in parts." };
    } catch (error) {
      this.signal.throwIfAborted();
      return { warning: isProblem(error) ? error.message : "It could not be read." };
    }
  }

  private async clone(remote: GitRemote): Promise<Bundle> {
    const gitdir = await mkdtemp(join(tmpdir(), "skein-clone-"));
    try {
      return await this.readers.run<Bundle>(
        { type: "git", gitdir, ref: remote.ref },
        this.signal,
        remote,
      );
    } catch (error) {
      return naming(remote.name)(remote.failure ?? error);
    } finally {
      await rm(gitdir, { recursive: true, force: true });
    }
  }
}

function readerFor(path: string, bytes: Uint8Array): DocumentType | "text" | undefined {
  if (rasterTypeOf(bytes)) return undefined;
  const opening = Buffer.from(bytes.subarray(0, 5)).toString("latin1");
  if (opening === "%PDF-") return "pdf";
  const isUtf16 = /^(\xff\xfe|\xfe\xff)/.test(opening);
  const isOtherText = isBinary(bytes) ? EXPORTS.includes(extensionOf(path)) : !isUtf8(bytes);
  return documentTypeOf(path) ?? (isUtf16 || isOtherText ? "text" : undefined);
}

function naming(name: string): (error: unknown) => never {
  return (error) => {
    if (!isProblem(error)) throw error;
    throw new Problem(error.status, `${JSON.stringify(name)} was not attached. ${error.message}`);
  };
}
