import { tmpdir } from "node:os";
import type { HttpClient } from "@/lib/net/http-client";
import type { UnpackUpload } from "@/lib/services/attachments/upload-source";
import { CLONE_TIMEOUT_MS } from "../../common/attachments/git-remote";
import { createIntake } from "../../common/attachments/intake";
import type { ReadJob } from "../../common/attachments/read-job";
import { withScratchFolder } from "../storage/scratch-folder";
import { JOB_LIMITS, ReadJobRunner } from "./read-job-runner";

/** `root` is Skein's own folder. `client` is the guarded one. */
export function nodeIntake(root: string, client: HttpClient, limits = JOB_LIMITS): UnpackUpload {
  const jobs = new ReadJobRunner<ReadJob>(root, "attachments");
  return createIntake(client, {
    run: (job, upload, remote) =>
      remote
        ? jobs.run(job, upload, { ...limits, ms: CLONE_TIMEOUT_MS }, (signal) => ({
            exchange: remote.exchangeUntil(signal),
          }))
        : jobs.run(job, upload, limits),
    withScratchFolder: (work) => withScratchFolder(tmpdir(), work),
  });
}
