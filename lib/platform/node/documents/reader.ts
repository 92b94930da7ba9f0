import { formatOf, type Picture } from "@/lib/domain/documents";
import { rasterTypeOf } from "@/lib/domain/files";
import type { DocumentReader } from "@/lib/tools/documents/reader";
import { isProblem, Problem } from "@/lib/util/problem";
import { checkPage, noPicture, trapped } from "../../common/documents/refusals";
import { fitImage, fitPixels, fitTiffPage, type Pixels } from "../attachments/fit-image";
import { JOB_LIMITS, ReadJobRunner } from "../attachments/read-job-runner";

export type DocumentJob =
  | { type: "text" | "workbook" | "pixels"; bytes: Uint8Array }
  | { type: "page"; bytes: Uint8Array; page: number };

/** Reads in workers with capped time and memory. `root` is Skein's own folder. */
export function threadedDocumentReader(root: string, limits = JOB_LIMITS): DocumentReader {
  const jobs = new ReadJobRunner<DocumentJob>(root, "documents");

  function run<Result>(job: DocumentJob, signal: AbortSignal): Promise<Result> {
    return jobs.run<Result>(job, signal, limits).catch((error: unknown) => {
      signal.throwIfAborted();
      const isTrap =
        error instanceof WebAssembly.RuntimeError || /ended before/.test(String(error));
      throw isTrap ? trapped() : error;
    });
  }

  async function picture(bytes: Uint8Array, page: number, signal: AbortSignal): Promise<Picture> {
    const format = formatOf(bytes);
    if (format === "pdf") return run({ type: "page", bytes, page }, signal);
    if (format === "tiff") return fitTiffPage(bytes, page).catch(unusable);
    const needsDecoding = format === "heic" || format === "bmp";
    if (!needsDecoding && !rasterTypeOf(bytes)) throw noPicture();
    checkPage(page, 1);
    if (!needsDecoding) return { bytes: (await fitImage(bytes)) ?? unusable(), pages: 1 };
    const pixels = await run<Pixels | null>({ type: "pixels", bytes }, signal);
    return { bytes: await fitPixels(pixels ?? unusable()), pages: 1 };
  }

  return {
    read: async (bytes, signal) => (formatOf(bytes) ? run({ type: "text", bytes }, signal) : null),
    picture,
    workbook: (bytes, signal) => run({ type: "workbook", bytes }, signal),
  };
}

function unusable(error?: unknown): never {
  throw isProblem(error) ? error : new Problem(422, "The image is damaged or has too many pixels.");
}
