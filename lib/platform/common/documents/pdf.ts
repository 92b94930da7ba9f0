import type { DocumentText, Picture } from "@/lib/domain/documents";
import { errorMessage, Problem } from "@/lib/util/problem";
import type { Liteparse } from "./libraries";

const OPTIONS = { ocrEnabled: false, quiet: true, preserveVerySmallText: true };

export async function readPdf(bytes: Uint8Array, { LiteParse }: Liteparse): Promise<DocumentText> {
  const { pages, totalPages } = await new LiteParse(OPTIONS).parse(bytes).catch(refuse);
  const text = pages.map((page) => `[Page ${page.pageNum}]\n${page.text}\n`).join("\n");
  const scannedPages = pages.filter((page) => !page.text.trim()).map((page) => page.pageNum);
  const leftOut = scannedPages.length > 0 ? ["Some pages are scans, and have no text."] : [];
  return { format: "pdf", text, leftOut, pages: totalPages, scannedPages };
}

export async function drawPdfPage(
  bytes: Uint8Array,
  page: number,
  { LiteParse }: Liteparse,
): Promise<Picture> {
  const parser = new LiteParse({ ...OPTIONS, targetPages: `${page}`, extractScreenshots: true });
  const { screenshots, totalPages } = await parser.parse(bytes).catch(refuse);
  if (!screenshots[0]) throw new Problem(400, `It has no page ${page}.`);
  return { bytes: new Uint8Array(screenshots[0].imageBytes), pages: totalPages };
}

function refuse(error: unknown): never {
  const isLocked = /password/i.test(errorMessage(error));
  throw new Problem(422, isLocked ? "It needs a password." : "It is damaged.");
}
