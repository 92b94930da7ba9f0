import { formatShortList, type Attachment } from "@/lib/domain/attachments";
import { formatOf, isImageFormat } from "@/lib/domain/documents";
import {
  readContent,
  readWhole,
  sourceOfBytes,
  type ByteSource,
} from "@/lib/tools/documents/content";
import { encodingRemark } from "@/lib/tools/documents/decoded-text";
import type { Documents } from "@/lib/tools/documents/documents";
import type { Bytes } from "@/lib/tools/workspace/file-store";
import { encodingOf } from "@/lib/util/decode-text";
import { isProblem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";

/** For all the documents of one folder. */
const FOLDER_READING_MS = 60_000;

type Findings = Pick<Attachment, "kind" | "hasText" | "warning" | "scannedPages">;

/** Reads a file as an agent would, to tell its sender what the agent will miss. */
export async function inspectFile(
  source: ByteSource,
  documents: Documents,
  signal: AbortSignal,
): Promise<Findings & { picture?: Uint8Array }> {
  const plain = (warning?: string): Findings => ({ kind: "file", hasText: false, warning });
  if (source.size === 0) return plain("It is empty.");
  try {
    const content = await readContent(source, documents, signal);
    switch (content.kind) {
      case "text":
        return plain(
          encodingRemark(encodingOf(content.opening, content.opening.length === source.size)),
        );
      case "binary":
        return plain("Skein cannot read this kind of file as text. Agents can still work on it.");
      case "document": {
        const { leftOut, scannedPages } = content.document;
        const scans = scannedPages?.length ? { scannedPages } : {};
        return { ...plain(leftOut.join(" ") || undefined), hasText: true, ...scans };
      }
      case "image": {
        const { bytes, pages } = await documents.picture(await readWhole(source), 1, signal);
        const more = `The first of its ${pages} pages is shown. Agents can look at the others.`;
        return { ...plain(pages > 1 ? more : undefined), kind: "image", picture: bytes };
      }
    }
  } catch (error) {
    signal.throwIfAborted();
    return plain(isProblem(error) ? error.message : "It could not be read.");
  }
}

/** Does that for a folder's documents, for as long as its sender can be kept waiting. */
export async function inspectFolder(
  files: Map<string, Bytes>,
  documents: Documents,
  signal: AbortSignal,
): Promise<Findings> {
  const deadline = performance.now() + FOLDER_READING_MS;
  const waiting = [...files].filter(([, bytes]) => {
    const format = formatOf(bytes);
    return format && !isImageFormat(format);
  });
  const notes: string[] = [];
  let hasText = false;
  const readOn = async (): Promise<void> => {
    for (let next; performance.now() < deadline && (next = waiting.pop());) {
      const [path, bytes] = next;
      const found = await inspectFile(sourceOfBytes(bytes), documents, signal);
      hasText ||= found.hasText;
      if (found.warning) notes.push(`${JSON.stringify(path)} (${found.warning})`);
    }
  };
  await Promise.all([readOn(), readOn()]);
  const unread = `There was no time to check ${pluralize(waiting.length, "document")}, which agents can still read.`;
  const warning = joinWarnings(formatShortList(notes.toSorted()), waiting.length > 0 && unread);
  return { kind: "folder", hasText, warning };
}

export function joinWarnings(...warnings: (string | false | undefined)[]): string | undefined {
  return warnings.filter(Boolean).join(" ") || undefined;
}
