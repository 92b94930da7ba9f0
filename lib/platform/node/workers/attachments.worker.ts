import type { GitExchange } from "../../common/attachments/git-remote";
import { runReadJob, type ReadJob } from "../../common/attachments/read-job";
import { serveJobs } from "./serve-jobs";

serveJobs((job: ReadJob, { exchange }: { exchange: GitExchange }) => runReadJob(job, exchange));
