import { WORKSPACE_LIMITS } from "@/lib/domain/files";
import type { GitExchange } from "../../common/attachments/git-remote";
import { runReadJob, type ReadJob } from "../../common/attachments/read-job";
import { serveJobs } from "./serve-jobs";

serveJobs((job: ReadJob, { exchange }: { exchange: GitExchange }) =>
  runReadJob(job, WORKSPACE_LIMITS.uploadBytes, exchange),
);
