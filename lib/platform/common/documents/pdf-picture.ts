import type { LiteParseConfig, ParseResult } from "@llamaindex/liteparse-wasm";
import { MAX_IMAGE_BYTES } from "@/lib/domain/attachments";
import type { Picture } from "@/lib/domain/documents";
import { checkDocumentSize, checkPage, damaged, refuse } from "./refusals";
import type { DocumentRuntime } from "./runtime";

/** The longer side of the picture. Small print on A4 is still clear, and providers do not shrink it. */
const SIDE_PIXELS = 1_568;
const POINTS_PER_INCH = 72;

/** One page as a PNG. */
export async function drawPdfPage(
  bytes: Uint8Array,
  page: number,
  runtime: DocumentRuntime,
): Promise<Picture> {
  checkDocumentSize("is", bytes.length, runtime.limits.fileBytes);
  const { LiteParse } = await runtime.liteparse();
  const parse = async (config: LiteParseConfig): Promise<ParseResult> => {
    const parser = new LiteParse({ ocrEnabled: false, quiet: true, ...config });
    return parser
      .parse(bytes)
      .catch(refuse)
      .finally(() => parser.free());
  };
  const { totalPages: pages } = await parse({ maxPages: 0 });
  checkPage(page, pages);
  const targetPages = String(page);
  const [measured] = (await parse({ targetPages })).pages;
  if (!measured) throw damaged();
  // A photograph can make too large a PNG.
  for (let side = SIDE_PIXELS; ; side *= 0.7) {
    const dpi = (side * POINTS_PER_INCH) / Math.max(measured.width, measured.height);
    const [drawn] = (
      await parse({ targetPages, dpi, extractScreenshots: true, renderFormFields: true })
    ).screenshots;
    if (!drawn) throw damaged();
    if (drawn.imageBytes.length <= MAX_IMAGE_BYTES)
      return { bytes: new Uint8Array(drawn.imageBytes), pages };
  }
}
