import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MAX_IMAGE_BYTES } from "@/lib/domain/attachments";
import { formatBytes } from "@/lib/domain/files";
import type { OpenPdf } from "../common/attachments/documents";
import { CLONE_TIMEOUT_MS } from "../common/attachments/git-remote";
import type { UploadReaders } from "../common/attachments/intake";
import { runReadJob } from "../common/attachments/read-job";
import type { Assets } from "./env";

/** Where edge/build.js puts PDF.js's character maps among the assets. */
const CMAPS = "https://assets.invalid/_cmaps/";

export function createUploadReaders(assets: Assets): UploadReaders {
  const openPdf = pdfOpener(assets);
  return {
    run<Result>(...[job, upload, remote]: Parameters<UploadReaders["run"]>) {
      const exchange = remote?.exchangeUntil(
        AbortSignal.any([upload, AbortSignal.timeout(CLONE_TIMEOUT_MS)]),
      );
      return runReadJob(job, openPdf, exchange) as Promise<Result>;
    },
    // Nothing here can shrink an image.
    fitImage: async (bytes) => (bytes.length <= MAX_IMAGE_BYTES ? bytes : null),
    unusableImageReason: `The image is over ${formatBytes(MAX_IMAGE_BYTES)}`,
    // These files are in memory, so a crash leaves none behind.
    async withScratchFolder(work) {
      const folder = await mkdtemp(join(tmpdir(), "scratch-"));
      return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
    },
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
    const { getDocument } = await import("unpdf/pdfjs");
    return getDocument({ ...options, BinaryDataFactory, useWorkerFetch: false });
  };
}
