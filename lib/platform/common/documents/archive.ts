import { posix } from "node:path";
import {
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
  type FileEntry,
} from "@zip.js/zip.js";
import { Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { checkDocumentSize, locked } from "./refusals";
import { all, parseXml, writeXml, type ParentNode } from "./xml";

const MAX_PARTS = 20_000;
/** These hold no words, so they are never unpacked. */
const MEDIA =
  /(^|\/)(media|embeddings|fonts|Pictures|Thumbnails|ObjectReplacements)\/(?!.*\.(xml|x?html?|opf)$)|\.(png|jpe?g|gif|webp|[ot]tf|woff2?|mp[34])$/i;

interface Relationship {
  id: string;
  /** The last word of its type, such as `header`. */
  type: string;
  /** A part's name, or an address outside the document. */
  target: string;
}

/** The zip that a DOCX, PPTX, XLSX, OpenDocument file or EPUB is. */
export class Archive {
  private readonly parts = new Map<string, Uint8Array>();

  private constructor(private readonly entries: Map<string, FileEntry>) {}

  /** Lists its parts, and unpacks none. */
  static async open(bytes: Uint8Array): Promise<Archive> {
    const reader = new ZipReader(new Uint8ArrayReader(bytes), {
      useWebWorkers: false,
      checkCrc32: true,
      filenameValidation: "tolerant",
    });
    const entries = new Map<string, FileEntry>();
    for await (const entry of reader.getEntriesGenerator()) {
      // Some Windows programs write backslashes.
      if (!entry.directory) entries.set(entry.filename.replaceAll("\\", "/"), entry);
      if (entries.size > MAX_PARTS) break;
    }
    return new Archive(entries);
  }

  get names(): string[] {
    return [...this.entries.keys()];
  }

  /** The library stops a part that outgrows its stated size, so those sizes can be trusted. */
  checkSize(maxBytes: number): void {
    if (this.entries.size > MAX_PARTS) {
      throw new Problem(
        413,
        `It has more than ${pluralize(MAX_PARTS, "part")}, which is the limit.`,
      );
    }
    const sizes = this.wordy().map(([, entry]) => entry.uncompressedSize);
    checkDocumentSize(
      "unpacks to",
      sizes.reduce((sum, size) => sum + size, 0),
      maxBytes,
    );
  }

  /** Empty for a part that is missing. Check the size first. */
  async text(name: string): Promise<string> {
    const bytes = await this.bytes(name);
    return new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0] ?? 0]).decode(bytes);
  }

  setText(name: string, text: string): void {
    // The declaration may name the encoding that the part had before.
    this.parts.set(name, new TextEncoder().encode(text.replace(/^<\?xml.*?\?>/, "")));
  }

  async xml(name: string): Promise<ParentNode> {
    return parseXml(await this.text(name));
  }

  async edit(name: string, change: (root: ParentNode) => void): Promise<void> {
    const root = await this.xml(name);
    change(root);
    this.setText(name, writeXml(root));
  }

  /** What an Office document's part refers to. The part "" is the document as a whole. */
  async relationships(part: string): Promise<Relationship[]> {
    const { dir, base } = posix.parse(part);
    const root = await this.xml(posix.join(dir, "_rels", `${base}.rels`));
    return all(root, "Relationship").map(({ attribs }) => {
      const { Id: id = "", Type: type = "", Target: target = "", TargetMode: mode } = attribs;
      const name = mode === "External" ? target : posix.resolve("/", dir, target).slice(1);
      return { id, type: posix.basename(type), target: name };
    });
  }

  async related(part: string, ...types: string[]): Promise<string[]> {
    const relationships = await this.relationships(part);
    return relationships.filter(({ type }) => types.includes(type)).map(({ target }) => target);
  }

  /** With its edits, and with nothing in the place of its media. */
  async pack(): Promise<Uint8Array> {
    const zip = new ZipWriter(new Uint8ArrayWriter(), {
      useWebWorkers: false,
      level: 0,
      // The workbook reader needs each part's size before its data.
      dataDescriptor: false,
      // The library's own has no bound, which workerd refuses.
      createTempStream: () => new TransformStream({}, {}, { highWaterMark: 2 ** 30 }),
      extendedTimestamp: false,
    });
    for (const name of this.names)
      await zip.add(name, new Uint8ArrayReader(await this.bytes(name)));
    return zip.close();
  }

  private wordy(): [string, FileEntry][] {
    return [...this.entries].filter(([name]) => !MEDIA.test(name));
  }

  private async bytes(name: string): Promise<Uint8Array> {
    const entry = MEDIA.test(name) ? undefined : this.entries.get(name);
    if (entry?.encrypted) throw locked();
    const bytes = this.parts.get(name) ?? new Uint8Array((await entry?.arrayBuffer()) ?? []);
    this.parts.set(name, bytes);
    return bytes;
  }
}
