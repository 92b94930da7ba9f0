import type { PDFDocumentLoadingTask } from "unpdf/pdfjs";

export type Anydoc = typeof import("@firecrawl/anydoc-wasm");
export type Liteparse = typeof import("@llamaindex/liteparse-wasm");

export interface SizeLimits {
  fileBytes: number;
  /** What a zipped document unpacks to, without its pictures and other media. */
  documentBytes: number;
  /** The same for a workbook, which takes less memory for each byte. */
  workbookBytes: number;
}

/** What reading needs from its platform, which also replaces WebAssembly that has trapped. */
export interface DocumentRuntime {
  limits: SizeLimits;
  anydoc(): Promise<Anydoc>;
  liteparse(): Promise<Liteparse>;
  /**
   * PDF.js's `getDocument`, from unpdf's build, which needs no canvas. The platform tells it where
   * the character maps are, without which much Chinese, Japanese and Korean text is lost.
   */
  openPdf(options: { data: Uint8Array; verbosity: number }): Promise<PDFDocumentLoadingTask>;
}
