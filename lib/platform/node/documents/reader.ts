import { formatOf, type Picture } from "@/lib/domain/documents";
import type { DocumentReader } from "@/lib/tools/documents/reader";
import { Problem } from "@/lib/util/problem";
import { fitImage } from "../attachments/fit-image";
import { JOB_LIMITS, ReadJobRunner } from "../attachments/read-job-runner";

export type DocumentJob =
  | { type: "text"; bytes: Uint8Array }
  | { type: "page"; bytes: Uint8Array; page: number };

/** Reads in workers with capped time and memory. `root` is Skein's own folder. */
export function threadedDocumentReader(root: string, limits = JOB_LIMITS): DocumentReader {
  const jobs = new ReadJobRunner<DocumentJob>(root, "documents");
  return {
    read: async (bytes, signal) =>
      formatOf(bytes) ? jobs.run({ type: "text", bytes }, signal, limits) : null,
    async picture(bytes, page, signal) {
      if (formatOf(bytes) === "pdf") {
        return jobs.run<Picture>({ type: "page", bytes, page }, signal, limits);
      }
      const fitted = await fitImage(bytes);
      if (!fitted) throw new Problem(422, "The image is damaged or has too many pixels.");
      return { bytes: fitted, pages: 1 };
    },
  };
}
