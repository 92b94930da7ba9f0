import type { FileBundle } from "@/lib/services/attachments/upload-source";
import { required } from "@/lib/util/assert";
import { readForm } from "./bundle";
import type { GitExchange } from "./git-remote";

/** Parsing of an uploaded file, which can take unbounded time and memory. */
export type ReadJob =
  | { type: "zip"; bytes: Uint8Array }
  | { type: "form"; bytes: Uint8Array<ArrayBuffer>; contentType: string }
  | { type: "git"; gitdir: string; ref: string };

/** Only a clone has an `exchange`. */
export async function runReadJob(
  job: ReadJob,
  maxFileBytes: number,
  exchange?: GitExchange,
): Promise<FileBundle> {
  switch (job.type) {
    case "form":
      return readForm(job.bytes, job.contentType, maxFileBytes);
    case "zip":
      return (await import("./zip")).unzip(job.bytes, maxFileBytes);
    case "git":
      return (await import("./git")).cloneRepository(
        job.gitdir,
        job.ref,
        required(exchange, "a clone has an exchange"),
      );
  }
}
