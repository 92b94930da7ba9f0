import { MAX_IMAGE_BYTES } from "@/lib/domain/attachments";
import { sizeText } from "@/lib/domain/files";
import type { OpenPdf } from "../common/attachments/documents";
import { CLONE_MS } from "../common/attachments/git-remote";
import type { Readers } from "../common/attachments/intake";
import { doJob } from "../common/attachments/job";
import type { Assets } from "./env";

/** Where edge/build.js puts PDF.js's character maps among the assets. */
const CMAPS = "https://assets.invalid/_cmaps/";

export function readersWith(assets: Assets): Readers {
  const openPdf = pdfOpener(assets);
  return {
    run<Result>(...[job, upload, remote]: Parameters<Readers["run"]>) {
      const exchange = remote?.exchangeUntil(
        AbortSignal.any([upload, AbortSignal.timeout(CLONE_MS)]),
      );
      return doJob(job, openPdf, exchange) as Promise<Result>;
    },
    // Nothing here can shrink an image.
    pictureOf: async (bytes) => (bytes.length <= MAX_IMAGE_BYTES ? bytes : null),
    whyNoPicture: `The image is over ${sizeText(MAX_IMAGE_BYTES)}`,
  };
}

function pdfOpener(assets: Assets): OpenPdf {
  class BinaryDataFactory {
    async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
      const response = await assets.fetch(new URL(CMAPS + encodeURIComponent(filename)));
      if (!response.ok) throw new Error(`There is no character map ${filename}.`);
      return new Uint8Array(await response.arrayBuffer());
    }
  }
  return async (options) => {
    // PDF.js makes one of these as it loads, though it needs them only to draw.
    Object.assign(globalThis, { DOMMatrix: Object });
    // Loading its worker's code lets it do without a thread.
    await import("pdfjs-dist/legacy/build/pdf.worker.mjs");
    const { getDocument } = await import("pdfjs-dist/legacy/build/pdf.mjs");
    return getDocument({ ...options, BinaryDataFactory, useWorkerFetch: false });
  };
}
