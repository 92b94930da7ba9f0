import type { ToolAnswer } from "@/lib/agent/conversation";
import { formatOf, OPENING_BYTES } from "@/lib/domain/documents";
import { baseName, FileProblem, formatBytes } from "@/lib/domain/files";
import { collectBytes } from "@/lib/util/chunks";
import { FairSemaphore } from "@/lib/util/fair-semaphore";
import { Problem } from "@/lib/util/problem";
import {
  readContent,
  readWhole,
  textOf,
  type ByteSource,
  type Content,
} from "../documents/content";
import type { Documents } from "../documents/documents";
import { Pictures } from "../documents/pictures";
import { formatNumberedPage } from "./numbered-page";
import type { Workspace } from "./workspace";

/** A large document is held whole, and a large text takes long, so only so many are read at once. */
const LARGE_FILE_BYTES = 1_000_000;
const MAX_LARGE_FILES = 4;
const MAX_LARGE_FILES_PER_CHAT = 2;

export interface WorkspaceFile {
  workspace: Workspace;
  path: string;
  /** Saves a look at the file. */
  size?: number;
}

/** Which lines of a text, or which page as a picture. */
interface Excerpt {
  offset?: number;
  limit?: number;
  page?: number;
}

/** Reads a workspace's files for the tools, by their content. */
export class FileReader {
  private readonly largeFiles = new FairSemaphore<Workspace>(
    MAX_LARGE_FILES,
    MAX_LARGE_FILES_PER_CHAT,
  );

  constructor(private readonly documents: Documents) {}

  withContent<Result>(
    file: WorkspaceFile,
    signal: AbortSignal,
    work: (content: Content) => Promise<Result>,
  ): Promise<Result> {
    return this.withSource(file, signal, async (source) =>
      work(await readContent(source, this.documents, signal)),
    );
  }

  /** What `read_file` answers. */
  show(file: WorkspaceFile, excerpt: Excerpt, signal: AbortSignal): Promise<string | ToolAnswer> {
    const { offset, limit = Infinity, page } = excerpt;
    const lines = { first: offset || 1, limit };
    const name = baseName(file.path);
    const pictures = new Pictures(this.documents, file.workspace.snapshots, signal);
    return this.withSource(file, signal, async (source) => {
      const showPage = async (): Promise<ToolAnswer> =>
        pictures.showPage({ name, bytes: await readWhole(source) }, page || 1);
      if (page && formatOf(await source.read(OPENING_BYTES)) === "pdf") return showPage();
      const content = await readContent(source, this.documents, signal);
      if (content.kind === "image") return showPage();
      if (content.kind === "text") {
        const text = await formatNumberedPage(content.text, lines);
        return content.text.remark ? `${text}\n[${content.text.remark}]` : text;
      }
      if (content.kind !== "document") {
        return `This is a binary file of ${formatBytes(source.size)}, not text.`;
      }
      const { bytes, document } = content;
      const isStart = lines.first === 1;
      const { remarks, images } = await pictures.introduce({ name, bytes }, document, isStart);
      if (page) remarks.push("Only the pages of a PDF can be shown as pictures.");
      const text = await formatNumberedPage([document.text], lines, `[${remarks.join(" ")}]`);
      return { text, images };
    });
  }

  /** All of a file's text in UTF-8, and what that lacks. */
  extractText(
    file: WorkspaceFile,
    signal: AbortSignal,
  ): Promise<{ bytes: Uint8Array; remarks: string[] }> {
    return this.withContent(file, signal, async (content) => {
      const pieces = textOf(content);
      if (!pieces) throw new Problem(422, "It is neither a document nor text.");
      const bytes = await collectBytes(encode(pieces));
      if (content.kind === "document") return { bytes, remarks: content.document.leftOut };
      const remark = content.kind === "text" && content.text.remark;
      return { bytes, remarks: remark ? [remark] : [] };
    });
  }

  private async withSource<Result>(
    { workspace, path, size: known }: WorkspaceFile,
    signal: AbortSignal,
    work: (source: ByteSource) => Promise<Result>,
  ): Promise<Result> {
    // Reading says why there is no file, if there is none.
    const size = known ?? (await workspace.stat(path))?.size ?? 0;
    if (path === "") throw new FileProblem("EISDIR", path);
    const source: ByteSource = {
      size,
      read: (maxBytes) => workspace.readPrefix(path, maxBytes),
      readChunks: () => workspace.readChunks(path),
    };
    if (size <= LARGE_FILE_BYTES) return work(source);
    return this.largeFiles.run(workspace, signal, () => work(source));
  }
}

async function* encode(pieces: AsyncIterable<string> | string[]): AsyncGenerator<Uint8Array> {
  for await (const piece of pieces) yield new TextEncoder().encode(piece);
}
