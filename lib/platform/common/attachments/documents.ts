import type { PDFDocumentLoadingTask } from "unpdf/pdfjs";
import { formatShortList, type DocumentType } from "@/lib/domain/attachments";
import { isProblem, Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";

/** A file's text. Without it, the warning says why there is none. */
export interface ExtractedText {
  text?: string;
  warning?: string;
}

/**
 * PDF.js's `getDocument`, from unpdf's build, which needs no canvas. The platform tells it where the
 * character maps of `pdfjs-dist` are, without which much Chinese, Japanese and Korean text is lost.
 */
export type OpenPdf = (options: {
  data: Uint8Array;
  verbosity: number;
}) => Promise<PDFDocumentLoadingTask>;

const LOCKED = "It needs a password. Attach a copy without one.";
/** How Office's older container begins, which it also wraps a file with a password in. */
const COMPOUND_FILE = "d0cf11e0";

const EXTRACTORS = { pdf: extractPdfText, docx: extractDocxText, xlsx: extractXlsxText };

export async function extractDocumentText(
  type: DocumentType,
  bytes: Uint8Array,
  openPdf: OpenPdf,
): Promise<ExtractedText> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (buffer.toString("hex", 0, 4) === COMPOUND_FILE) {
    const way = `Save it as ${type.toUpperCase()} without a password.`;
    return { warning: `It needs a password, or has an old Office format. ${way}` };
  }
  try {
    return await EXTRACTORS[type](buffer, openPdf);
  } catch (error) {
    if (isProblem(error)) return { warning: error.message };
    if ((error as Error).name === "PasswordException") return { warning: LOCKED };
    return { warning: `It is damaged, or is not ${type.toUpperCase()}.` };
  }
}

async function pagesOf(buffer: Buffer, openPdf: OpenPdf): Promise<string[]> {
  const loading = await openPdf({ data: new Uint8Array(buffer), verbosity: 0 });
  try {
    const pdf = await loading.promise;
    const pages: string[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const { items } = await (await pdf.getPage(number)).getTextContent();
      const runs = items.filter((item) => "str" in item);
      pages.push(runs.map(({ str, hasEOL }) => (hasEOL ? `${str}\n` : str)).join(""));
    }
    return pages;
  } finally {
    await loading.destroy();
  }
}

async function extractPdfText(buffer: Buffer, openPdf: OpenPdf): Promise<ExtractedText> {
  const pages = await pagesOf(buffer, openPdf);
  const blank = pages.flatMap((page, at) => (page.trim() ? [] : [String(at + 1)]));
  if (blank.length === pages.length) {
    throw new Problem(422, "It has no text, and may be a scan. Attach its pages as images.");
  }
  const text = pages.map((page, at) => `[Page ${at + 1}]\n${page}\n`).join("\n");
  if (blank.length === 0) return { text };
  const which = `${pluralize(blank.length, "page")} (${formatShortList(blank)})`;
  return { text, warning: `There is no text on ${which}, which may be scanned.` };
}

/** As Markdown, which keeps headings, lists and tables. */
async function extractDocxText(buffer: Buffer): Promise<ExtractedText> {
  const { default: mammoth } = await import("mammoth");
  const { default: Turndown } = await import("turndown");
  const { value: html } = await mammoth.convertToHtml(
    { buffer },
    {
      styleMap: "comment-reference => sup",
      convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
    },
  );
  const turndown = new Turndown({ headingStyle: "atx", bulletListMarker: "-" });
  // The words must be found as they were written.
  turndown.escape = (words) => words;
  // A row stays one line, whatever its cells hold, so that a search shows all of it.
  turndown.addRule("cell", {
    filter: ["td", "th"],
    replacement: (content, cell) =>
      ` ${content.trim().replace(/\s*\n\s*/g, " ")} ${"|".repeat(Number(cell.getAttribute("colspan") ?? 1))}`,
  });
  turndown.addRule("row", { filter: "tr", replacement: (cells) => `\n|${cells}\n` });
  // An empty cell counts as blank, and would be dropped from its row.
  const text = turndown.turndown(html.replace(/(?=<\/t[dh]>)/g, "<br>"));
  if (text.trim()) return { text: `${text}\n` };
  throw new Problem(422, "It has no text. If it holds pictures, attach them as images.");
}

async function extractXlsxText(buffer: Buffer): Promise<ExtractedText> {
  const { textOfWorkbook } = await import("./workbook");
  return { text: await textOfWorkbook(buffer) };
}
