import { isUtf8 } from "node:buffer";
import {
  documentTypeOf,
  MAX_FOLDER_BYTES,
  MAX_UPLOAD_BYTES,
  formatShortList,
  TEXT_SUFFIX,
  type DocumentType,
} from "@/lib/domain/attachments";
import { extensionOf, parentFolder, isBinary, rasterTypeOf } from "@/lib/domain/files";
import type { HttpClient } from "@/lib/net/http-client";
import { safeName } from "@/lib/services/attachments/file-names";
import type {
  PrepareUpload,
  PreparedUpload,
  UploadSource,
} from "@/lib/services/attachments/prepare-upload";
import type { Bytes } from "@/lib/tools/workspace/file-store";
import { isProblem, Problem } from "@/lib/util/problem";
import { zipChunks } from "@/lib/util/zip";
import type { FileBundle } from "./bundle";
import type { ExtractedText } from "./documents";
import { GitRemote } from "./git-remote";
import type { ReadJob } from "./read-job";

/** For all the documents of one folder. */
const FOLDER_READING_MS = 180_000;

/** Fixed-width exports pad these with NULs, for which the tools would take them as binary. */
const EXPORTS = ["csv", "tsv", "txt", "log"];

/** The parts of reading an upload that differ between platforms. */
export interface UploadReaders {
  /** Calls `runReadJob` with the best isolation available. Only a clone has a `remote`. */
  run<Result>(job: ReadJob, upload: AbortSignal, remote?: GitRemote): Promise<Result>;
  /** Returns the image in a form that models accept, or null if there is none. */
  fitImage(bytes: Uint8Array): Promise<Uint8Array | null>;
  unusableImageReason: string;
  /** Gives `work` an empty folder, which is removed afterwards. */
  withScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result>;
}

/** `client` is the guarded one. */
export function createIntake(client: HttpClient, readers: UploadReaders): PrepareUpload {
  return (source, signal) => new UploadPreparation(readers, client, signal).prepare(source);
}

/** Turns one upload into the files to store: unpacks it, and extracts the text of documents. */
class UploadPreparation {
  constructor(
    private readonly readers: UploadReaders,
    private readonly client: HttpClient,
    private readonly signal: AbortSignal,
  ) {}

  async prepare(source: UploadSource): Promise<PreparedUpload> {
    const { readers, signal } = this;
    if (source.kind === "git") {
      const remote = new GitRemote(source.url, this.client);
      return this.folder(remote.name, await this.clone(remote));
    }
    const { name, bytes } = source;
    if (source.kind === "folder") {
      const job = { type: "form", bytes, contentType: source.type } as const;
      return this.folder(
        name,
        await readers.run<FileBundle>(job, signal).catch(rethrowNotAttached(name)),
      );
    }
    if (extensionOf(name) !== "zip") {
      return { ...(await this.file(safeName(name), bytes)), original: bytes };
    }
    const bundle = await readers
      .run<FileBundle>({ type: "zip", bytes }, signal)
      .catch(rethrowNotAttached(name));
    return this.folder(name.slice(0, -".zip".length), bundle, bytes);
  }

  private async file(name: string, bytes: Uint8Array): Promise<Omit<PreparedUpload, "original">> {
    const contents = new Map([["", bytes]]);
    const file = { kind: "file", name, size: bytes.length, files: 1, hasText: false } as const;
    if (rasterTypeOf(bytes)) {
      const picture = await this.readers.fitImage(bytes);
      if (picture) return { attachment: { ...file, kind: "image" }, contents, picture };
      const warning = `${this.readers.unusableImageReason}, so the model cannot see it.`;
      return { attachment: { ...file, warning }, contents };
    }
    const { text, warning } = (await this.extractText(name, bytes)) ?? {
      warning: isBinary(bytes)
        ? "Skein cannot read this kind of file as text. Agents can still work on it in the shell."
        : undefined,
    };
    if (text !== undefined) contents.set(TEXT_SUFFIX, Buffer.from(text));
    return { attachment: { ...file, hasText: text !== undefined, warning }, contents };
  }

  private async folder(
    name: string,
    { files, warning }: FileBundle,
    zip?: Bytes,
  ): Promise<PreparedUpload> {
    const contents = new Map([...files].map(([path, bytes]) => [`/${path}`, bytes]));
    const size = [...files.values()].reduce((sum, bytes) => sum + bytes.length, 0);
    const notes = await this.addTexts(files, contents);
    const warnings = [warning, formatShortList(notes.toSorted())].filter(Boolean);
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
      original: zip ?? (await this.zipOf(files)),
    };
  }

  private async zipOf(files: FileBundle["files"]): Promise<Bytes> {
    const modifiedAt = Date.now();
    const chunks: Uint8Array[] = [];
    for await (const chunk of zipChunks(
      [...files].map(([name, bytes]) => ({ name, modifiedAt, bytes })),
    )) {
      this.signal.throwIfAborted();
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }

  /** Puts each document's text among the contents, and returns what went wrong with any. */
  private async addTexts(
    files: FileBundle["files"],
    contents: PreparedUpload["contents"],
  ): Promise<string[]> {
    const deadline = performance.now() + FOLDER_READING_MS;
    const folders = new Set([...files.keys()].map(parentFolder));
    const waiting = [...files].filter(([path, bytes]) => extractorTypeFor(path, bytes));
    const notes: string[] = [];
    let room = MAX_FOLDER_BYTES;
    const textFor = async (path: string, bytes: Uint8Array): Promise<ExtractedText> => {
      const place = path + TEXT_SUFFIX;
      const isTaken = files.has(place) || [...folders].some((f) => `${f}/`.startsWith(`${place}/`));
      if (isTaken) return { warning: "The name for its text is taken by another file." };
      if (room > 0 && performance.now() < deadline)
        return (await this.extractText(path, bytes)) ?? {};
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
  private async extractText(path: string, bytes: Uint8Array): Promise<ExtractedText | undefined> {
    const type = extractorTypeFor(path, bytes);
    if (!type) return undefined;
    try {
      const extracted = await this.readers.run<ExtractedText>({ type, bytes }, this.signal);
      if (Buffer.byteLength(extracted.text ?? "") <= MAX_UPLOAD_BYTES) return extracted;
      return { warning: "Its text would be over 25 MB. Attach it in parts." };
    } catch (error) {
      this.signal.throwIfAborted();
      return { warning: isProblem(error) ? error.message : "It could not be read." };
    }
  }

  private clone(remote: GitRemote): Promise<FileBundle> {
    return this.readers.withScratchFolder((gitdir) =>
      this.readers
        .run<FileBundle>({ type: "git", gitdir, ref: remote.ref }, this.signal, remote)
        .catch((error: unknown) => rethrowNotAttached(remote.name)(remote.failure ?? error)),
    );
  }
}

function extractorTypeFor(path: string, bytes: Uint8Array): DocumentType | "text" | undefined {
  if (rasterTypeOf(bytes)) return undefined;
  const opening = Buffer.from(bytes.subarray(0, 5)).toString("latin1");
  if (opening === "%PDF-") return "pdf";
  const isUtf16 = /^(\xff\xfe|\xfe\xff)/.test(opening);
  const isOtherText = isBinary(bytes) ? EXPORTS.includes(extensionOf(path)) : !isUtf8(bytes);
  return documentTypeOf(path) ?? (isUtf16 || isOtherText ? "text" : undefined);
}

function rethrowNotAttached(name: string): (error: unknown) => never {
  return (error) => {
    if (!isProblem(error)) throw error;
    throw new Problem(error.status, `${JSON.stringify(name)} was not attached. ${error.message}`);
  };
}
