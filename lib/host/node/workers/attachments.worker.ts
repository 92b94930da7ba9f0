import { fileURLToPath } from "node:url";
import { isProblem } from "@/lib/domain/problem";
import type { OpenPdf } from "../../common/attachments/documents";
import type { GitExchange } from "../../common/attachments/git-remote";
import { doJob, type Job } from "../../common/attachments/job";
import type { JobOutcome } from "../attachments/jobs";
import { serveJobs } from "./serve-jobs";

const openPdf: OpenPdf = async (options) => {
  const { getDocument } = await import("pdfjs-dist/legacy/build/pdf.mjs");
  const cMapUrl = fileURLToPath(new URL("cmaps/", import.meta.resolve("pdfjs-dist/package.json")));
  return getDocument({ ...options, cMapUrl });
};

serveJobs(async (job: Job, { exchange }: { exchange: GitExchange }): Promise<JobOutcome> => {
  try {
    return { result: await doJob(job, openPdf, exchange) };
  } catch (error) {
    if (isProblem(error)) return { status: error.status, detail: error.message };
    throw error;
  }
});
