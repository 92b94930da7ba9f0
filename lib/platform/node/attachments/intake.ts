import { tmpdir } from "node:os";
import type { HttpClient } from "@/lib/net/http-client";
import type { PrepareUpload } from "@/lib/services/attachments/prepare-upload";
import { CLONE_TIMEOUT_MS } from "../../common/attachments/git-remote";
import { createIntake } from "../../common/attachments/intake";
import type { ReadJob } from "../../common/attachments/read-job";
import { withScratchFolder } from "../storage/scratch-folder";
import { fitImage } from "./fit-image";
import { JOB_LIMITS, ReadJobRunner } from "./read-job-runner";

/** `root` is Skein's own folder. `client` is the guarded one. */
export function nodeIntake(root: string, client: HttpClient, limits = JOB_LIMITS): PrepareUpload {
  const jobs = new ReadJobRunner<ReadJob>(root, "attachments");
  return createIntake(client, {
    run: (job, upload, remote) =>
      remote
        ? jobs.run(job, upload, { ...limits, ms: CLONE_TIMEOUT_MS }, (signal) => ({
            exchange: remote.exchangeUntil(signal),
          }))
        : jobs.run(job, upload, limits),
    fitImage,
    withScratchFolder: (work) => withScratchFolder(tmpdir(), work),
    unusableImageReason: "The image is damaged or has too many pixels",
  });
}
