import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LARGE_FILE_BYTES } from "@/lib/domain/attachments";
import { CLONE_TIMEOUT_MS } from "../common/attachments/git-remote";
import type { UploadReaders } from "../common/attachments/intake";
import { runReadJob } from "../common/attachments/read-job";

export const uploadReaders: UploadReaders = {
  run(job, upload, remote) {
    const exchange = remote?.exchangeUntil(
      AbortSignal.any([upload, AbortSignal.timeout(CLONE_TIMEOUT_MS)]),
    );
    return runReadJob(job, LARGE_FILE_BYTES, exchange);
  },
  // These files are in memory, so a crash leaves none behind.
  async withScratchFolder(work) {
    const folder = await mkdtemp(join(tmpdir(), "scratch-"));
    return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
  },
};
