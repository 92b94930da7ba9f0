import { fileURLToPath } from "node:url";
import * as anydoc from "@firecrawl/anydoc-wasm";
import * as liteparse from "@llamaindex/liteparse-wasm";
import { isWasmTrap } from "@/lib/util/wasm";
import { drawPdfPage } from "../../common/documents/pdf-picture";
import { readDocument, readSheets } from "../../common/documents/read";
import type { DocumentRuntime } from "../../common/documents/runtime";
import { anydocModule, liteparseModule } from "../capped-wasm";
import { decodePixels } from "../documents/pixels";
import type { DocumentJob } from "../documents/reader";
import { serveJobs } from "./serve-jobs";

const WASM_MEGABYTES = 1_024;

let anydocInstance: unknown;
let liteparseInstance: unknown;

const runtime: DocumentRuntime = {
  limits: { fileBytes: 100_000_000, documentBytes: 30_000_000, workbookBytes: 250_000_000 },
  async anydoc() {
    anydocInstance ??= anydoc.initSync({ module: anydocModule(WASM_MEGABYTES) });
    return anydoc;
  },
  async liteparse() {
    liteparseInstance ??= liteparse.initSync({ module: liteparseModule(WASM_MEGABYTES) });
    return liteparse;
  },
  async openPdf(options) {
    const { getDocument } = await import("unpdf/pdfjs");
    const maps = new URL("cmaps/", import.meta.resolve("pdfjs-dist/package.json"));
    return getDocument({ ...options, cMapUrl: fileURLToPath(maps) });
  },
};

function run(job: DocumentJob): Promise<unknown> {
  switch (job.type) {
    case "text":
      return readDocument(job.bytes, runtime);
    case "workbook":
      return readSheets(job.bytes, runtime.limits);
    case "page":
      return drawPdfPage(job.bytes, job.page, runtime);
    case "pixels":
      return decodePixels(job.bytes);
  }
}

serveJobs((job: DocumentJob) =>
  run(job).catch((error: unknown) => {
    // This ends only the thread, so the next file gets new WebAssembly.
    if (isWasmTrap(error)) process.exit();
    throw error;
  }),
);
