import { MAX_IMAGE_BYTES } from "@/lib/domain/attachments";
import { formatOf, isImageFormat } from "@/lib/domain/documents";
import { formatBytes, rasterTypeOf } from "@/lib/domain/files";
import type { DocumentReader } from "@/lib/tools/documents/reader";
import { Problem } from "@/lib/util/problem";
import { isWasmTrap } from "@/lib/util/wasm";
import { checkPage, noPicture, trapped } from "../common/documents/refusals";
import type { DocumentRuntime, SizeLimits } from "../common/documents/runtime";
import type { Assets } from "./env";

/** Where edge/build.js puts PDF.js's character maps among the assets. */
const CMAPS = "https://assets.invalid/_cmaps/";

/** An isolate has 128 MB in all, and nothing but these keeps a file within that. */
const LIMITS: SizeLimits = {
  fileBytes: 25_000_000,
  documentBytes: 3_000_000,
  workbookBytes: 15_000_000,
};
/** A trap in liteparse leaves its promise open for ever. */
const MAX_MS = 60_000;

export function inlineDocumentReader(assets: Assets): DocumentReader {
  const runtime = runtimeOver(assets);
  const readers = (): Promise<typeof import("../common/documents/read")> =>
    import("../common/documents/read");
  return {
    read: async (bytes) =>
      formatOf(bytes) ? guarded((await readers()).readDocument(bytes, runtime)) : null,
    workbook: async (bytes) => guarded((await readers()).readSheets(bytes, LIMITS)),
    async picture(bytes, page) {
      const format = formatOf(bytes);
      if (format === "pdf") {
        const { drawPdfPage } = await import("../common/documents/pdf-picture");
        return guarded(drawPdfPage(bytes, page, runtime));
      }
      if (!isImageFormat(format) && !rasterTypeOf(bytes)) throw noPicture();
      if (isImageFormat(format) || bytes.length > MAX_IMAGE_BYTES) {
        const way = `Save it as a PNG or JPEG of at most ${formatBytes(MAX_IMAGE_BYTES)}.`;
        throw new Problem(
          422,
          `Converting this image needs a native library, which is absent at the edge. ${way}`,
        );
      }
      checkPage(page, 1);
      return { bytes, pages: 1 };
    },
  };
}

function guarded<Result>(reading: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timeout = setTimeout(() => reject(trapped()), MAX_MS);
    void reading
      .then(resolve, (error: unknown) => reject(isWasmTrap(error) ? trapped() : error))
      .finally(() => clearTimeout(timeout));
  });
}

/** Each file gets WebAssembly of its own, so that neither its words nor a trap reach another team. */
function runtimeOver(assets: Assets): DocumentRuntime {
  class BinaryDataFactory {
    async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
      const response = await assets.fetch(new URL(CMAPS + encodeURIComponent(filename)));
      if (!response.ok) throw new Error(`There is no character map ${filename}.`);
      return new Uint8Array(await response.arrayBuffer());
    }
  }
  return {
    limits: LIMITS,
    async anydoc() {
      const anydoc = (await import("built:anydoc")).default();
      anydoc.initSync({ module: (await import("built:anydoc.wasm")).default });
      return anydoc;
    },
    async liteparse() {
      const liteparse = (await import("built:liteparse")).default();
      liteparse.initSync({ module: (await import("built:liteparse.wasm")).default });
      return liteparse;
    },
    async openPdf(options) {
      const { getDocument } = await import("unpdf/pdfjs");
      return getDocument({ ...options, BinaryDataFactory, useWorkerFetch: false });
    },
  };
}
