import { formatOf, isImageFormat, type Picture } from "@/lib/domain/documents";
import {
  extensionOf,
  type FileVersion,
  formatBytes,
  isBinary,
  rasterTypeOf,
} from "@/lib/domain/files";
import {
  cutNote,
  type FilePreview,
  PREVIEW_LIMITS,
  type PreviewContent,
  type SheetPage,
} from "@/lib/domain/previews";
import type { Reader } from "@/lib/domain/shares";
import { svgRootOf } from "@/lib/domain/svg";
import type { Documents } from "@/lib/tools/documents/documents";
import type { Bytes } from "@/lib/tools/workspace/file-store";
import { type Clock, yieldToEventLoop } from "@/lib/util/clock";
import { decodeText, encodingOf } from "@/lib/util/decode-text";
import { ignoreProblem, isProblem, Problem } from "@/lib/util/problem";
import { firstChars, pluralize } from "@/lib/util/text";
import type { Files } from "./files";
import { pagedCsv } from "./previews/paged-csv";
import { outlineOf, type PagedSheet, pagedSheet, shownRows } from "./previews/paged-sheet";

/** Nothing in these files' content says what they are. Any other name is only a hint. */
const NAMED = { csv: ["csv", "tsv"], markdown: ["md", "markdown"], html: ["html", "htm"] };
const WORKBOOK_NAME = /^(xls[xmb]?|ods)$/;
const HTML_OPENING = /^\s*<(!doctype html|html[\s>])/i;
/** A reader gives these as plain text. */
const PLAIN_FORMATS = ["eml", "msg"];
/** No encoding needs more for a character. */
const BYTES_PER_CHAR = 4;

type Shown = PreviewContent & { leftOut?: string[] };

/** A file that someone asks to see. */
export interface PreviewRequest {
  reader: Reader;
  id: string;
  file: FileVersion;
  signal: AbortSignal;
}

/** What people see of a file without downloading it. `Files` decides who may. */
export class Previews {
  constructor(private readonly deps: { files: Files; documents: Documents; clock: Clock }) {}

  /** A file that cannot be read has no preview, and the reason is what is left out. */
  async describe(request: PreviewRequest): Promise<FilePreview> {
    const bytes = await this.read(request);
    const shown = await this.show(bytes, request).catch((error: unknown): Shown => {
      if (!isProblem(error)) throw error;
      return { kind: "none", leftOut: [error.message] };
    });
    return { leftOut: [], ...shown, size: bytes.length };
  }

  /** `page` counts from 1. */
  async picture(request: PreviewRequest, page: number): Promise<Picture> {
    return this.deps.documents.picture(await this.read(request), page, request.signal);
  }

  /** `sheet` and `page` count from 1. */
  async rows(request: PreviewRequest, sheet: number, page: number): Promise<SheetPage> {
    const { sheets } = await this.sheetsOf(await this.read(request), request);
    const found = sheets[sheet - 1];
    if (!found) throw new Problem(404, `It has only ${pluralize(sheets.length, "sheet")}.`);
    return { rows: shownRows(found.pageAt(page - 1)) };
  }

  private read({ reader, id, file }: PreviewRequest): Promise<Bytes> {
    return this.deps.files.read(reader, id, file);
  }

  private async show(bytes: Bytes, request: PreviewRequest): Promise<Shown> {
    const { documents } = this.deps;
    const { file, signal } = request;
    if (rasterTypeOf(bytes)) return { kind: "image" };
    if (isImageFormat(formatOf(bytes))) {
      return { kind: "pages", pages: (await documents.picture(bytes, 1, signal)).pages };
    }
    const extension = extensionOf(file.path);
    if (bytes.length > 0 && (NAMED.csv.includes(extension) || WORKBOOK_NAME.test(extension))) {
      const sheets = await this.showSheets(bytes, request).catch(ignoreProblem);
      if (sheets) return sheets;
    }
    const document = await documents.text(bytes, signal);
    if (!document) return showText(bytes, extension);
    const { format, pages = 1 } = document;
    if (format === "workbook") return this.showSheets(bytes, request);
    const { text, leftOut } = opening(document.text, document.leftOut);
    if (format === "pptx") return { kind: "document", text: withSlidesApart(text), leftOut };
    if (format === "pdf") return { kind: "pages", pages, text, leftOut };
    return { kind: PLAIN_FORMATS.includes(format) ? "text" : "document", text, leftOut };
  }

  private async showSheets(bytes: Bytes, request: PreviewRequest): Promise<Shown> {
    const { sheets, leftOut } = await this.sheetsOf(bytes, request);
    const { columns } = PREVIEW_LIMITS;
    const wide = sheets.some((sheet) => sheet.columns > columns)
      ? [cutNote(columns, "column")]
      : [];
    return { kind: "sheets", sheets: sheets.map(outlineOf), leftOut: [...leftOut, ...wide] };
  }

  private async sheetsOf(
    bytes: Bytes,
    { file, signal }: PreviewRequest,
  ): Promise<{ sheets: PagedSheet[]; leftOut: string[] }> {
    const { documents, clock } = this.deps;
    if (NAMED.csv.includes(extensionOf(file.path)) && !formatOf(bytes)) {
      return { sheets: [await pagedCsv(bytes, () => yieldToEventLoop(clock))], leftOut: [] };
    }
    const { sheets, leftOut } = await documents.workbook(bytes, signal);
    return { sheets: sheets.map(pagedSheet), leftOut };
  }
}

function showText(bytes: Bytes, extension: string): Shown {
  const start = bytes.subarray(0, (PREVIEW_LIMITS.textChars + 1) * BYTES_PER_CHAR);
  const encoding = encodingOf(start, start.length === bytes.length);
  if (isBinary(start) && !/^UTF-(16|32)/.test(encoding)) return { kind: "none" };
  const guessed = encoding.startsWith("UTF-")
    ? []
    : [`It is not UTF-8, and was read as ${encoding}.`];
  const shown = opening(decodeText(start, encoding), guessed);
  if (svgRootOf(bytes)) return { kind: "svg", text: shown.text };
  if (NAMED.markdown.includes(extension)) return { kind: "markdown", ...shown };
  if (!NAMED.html.includes(extension) && !HTML_OPENING.test(shown.text))
    return { kind: "text", ...shown };
  if (bytes.length <= PREVIEW_LIMITS.htmlBytes) return { kind: "html", text: decodeText(bytes) };
  const tooLarge = `HTML of more than ${formatBytes(PREVIEW_LIMITS.htmlBytes)} is not run.`;
  return { kind: "text", text: shown.text, leftOut: [tooLarge, ...shown.leftOut] };
}

/** An agent reads `[Slide 2]`, which a person would take for part of the slide before. */
function withSlidesApart(text: string): string {
  return text.replace(
    /^\[(Slide \d+(?:, hidden)?)\]$/gm,
    (_, label: string, at: number) => `${at > 0 ? "\n---\n\n" : ""}_${label}_`,
  );
}

function opening(whole: string, leftOut: string[]): { text: string; leftOut: string[] } {
  const { textChars } = PREVIEW_LIMITS;
  if (whole.length <= textChars) return { text: whole, leftOut };
  return {
    text: firstChars(whole, textChars),
    leftOut: [...leftOut, cutNote(textChars, "character")],
  };
}
