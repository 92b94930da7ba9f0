import type { DocumentType } from "@/lib/domain/attachments";
import { required } from "@/lib/util/assert";
import { readForm } from "./bundle";
import { extractDocumentText, type OpenPdf } from "./documents";
import type { GitExchange } from "./git-remote";

/** Parsing of an uploaded file, which can take unbounded time and memory. */
export type ReadJob =
  | { type: DocumentType | "text" | "zip"; bytes: Uint8Array }
  | { type: "form"; bytes: Uint8Array<ArrayBuffer>; contentType: string }
  | { type: "git"; gitdir: string; ref: string };

/** Only a clone has an `exchange`. */
export async function runReadJob(
  job: ReadJob,
  openPdf: OpenPdf,
  exchange?: GitExchange,
): Promise<unknown> {
  switch (job.type) {
    case "form":
      return readForm(job.bytes, job.contentType);
    case "zip":
      return (await import("./zip")).unzip(job.bytes);
    case "git":
      return (await import("./git")).cloneRepository(
        job.gitdir,
        job.ref,
        required(exchange, "a clone has an exchange"),
      );
    case "text":
      return (await import("./text")).decodeText(job.bytes);
    default:
      return extractDocumentText(job.type, job.bytes, openPdf);
  }
}
