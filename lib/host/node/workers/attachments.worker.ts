import { isProblem } from "@/lib/domain/problem";
import { readForm } from "../attachments/bundle";
import { renderDocument } from "../attachments/documents";
import type { GitExchange } from "../attachments/git-remote";
import type { Job, JobOutcome } from "../attachments/jobs";
import { renderText } from "../attachments/text";
import { serveJobs } from "./serve-jobs";

async function run(job: Job, exchange: GitExchange): Promise<unknown> {
  switch (job.type) {
    case "form":
      return readForm(job.bytes, job.contentType);
    case "zip":
      return (await import("../attachments/zip")).unzip(job.bytes);
    case "git":
      return (await import("../attachments/git")).clone(job.gitdir, job.ref, exchange);
    case "text":
      return renderText(job.bytes);
    default:
      return renderDocument(job.type, job.bytes);
  }
}

serveJobs(async (job: Job, { exchange }: { exchange: GitExchange }): Promise<JobOutcome> => {
  try {
    return { result: await run(job, exchange) };
  } catch (error) {
    if (isProblem(error)) return { status: error.status, detail: error.message };
    throw error;
  }
});
