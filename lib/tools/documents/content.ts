import { formatOf, isImageFormat, type DocumentText } from "@/lib/domain/documents";
import { formatBytes, isBinary, rasterTypeOf } from "@/lib/domain/files";
import type { Chunks } from "@/lib/util/chunks";
import { Problem } from "@/lib/util/problem";
import type { Bytes } from "../workspace/file-store";
import { DecodedText } from "./decoded-text";
import type { Documents } from "./documents";

/** A document or an image is held whole while it is read. Text is not, and has no such limit. */
const MAX_WHOLE_BYTES = 100_000_000;
/** Most files are no longer than this, and so are read only once. */
const FIRST_READ_BYTES = 65_536;
const JUDGED_BYTES = 8_000;

/** A file, wherever it is. */
export interface ByteSource {
  size: number;
  /** The file, or its first `maxBytes`. */
  read(maxBytes: number): Promise<Bytes>;
  readChunks(): Chunks;
}

export type Content =
  | { kind: "document"; bytes: Bytes; document: DocumentText }
  | { kind: "text"; text: DecodedText; opening: Bytes }
  | { kind: "image" | "binary" };

export function sourceOfBytes(bytes: Bytes): ByteSource {
  return {
    size: bytes.length,
    read: (maxBytes) => Promise.resolve(bytes.subarray(0, maxBytes)),
    readChunks: () => [bytes],
  };
}

/** What a file holds, whatever its name. Rejects with a Problem for a document that is refused. */
export async function readContent(
  source: ByteSource,
  documents: Documents,
  signal: AbortSignal,
): Promise<Content> {
  const opening = await source.read(FIRST_READ_BYTES);
  const isWhole = opening.length < FIRST_READ_BYTES;
  const format = formatOf(opening);
  if (rasterTypeOf(opening) || isImageFormat(format)) return { kind: "image" };
  if (format) {
    const bytes = isWhole ? opening : await readWhole(source);
    const document = await documents.text(bytes, signal);
    if (document) return { kind: "document", bytes, document };
  }
  if (!isText(opening)) return { kind: "binary" };
  const text = new DecodedText(isWhole ? [opening] : source.readChunks(), source.size);
  return { kind: "text", text, opening };
}

/** The text of a document or of a text file, in pieces. Anything else has none. */
export function textOf(content: Content): AsyncIterable<string> | string[] | undefined {
  if (content.kind === "document") return [content.document.text];
  return content.kind === "text" ? content.text : undefined;
}

export function readWhole(source: ByteSource): Promise<Bytes> {
  if (source.size <= MAX_WHOLE_BYTES) return source.read(MAX_WHOLE_BYTES);
  const limit = `${formatBytes(MAX_WHOLE_BYTES)} for a document or an image`;
  return Promise.reject(new Problem(413, `It is over the limit of ${limit}. Split it into parts.`));
}

/** Text has NULs too if it is UTF-16 or a padded export, but then no other control characters. */
function isText(opening: Bytes): boolean {
  const [first = 0, second = 0] = opening;
  const hasUtf16Mark = Math.min(first, second) === 0xfe && Math.max(first, second) === 0xff;
  if (hasUtf16Mark || !isBinary(opening)) return true;
  const rest = opening.subarray(0, JUDGED_BYTES).filter((byte) => byte !== 0);
  const isControl = (byte: number): boolean => byte < 32 && (byte < 9 || byte > 13);
  return rest.includes(0x0a) && !rest.some(isControl);
}
