import { fileURLToPath } from "node:url";
import { isProblem } from "@/lib/util/problem";
import type { OpenPdf } from "../../common/attachments/documents";
import type { GitExchange } from "../../common/attachments/git-remote";
import { runReadJob, type ReadJob } from "../../common/attachments/read-job";
import type { ReadJobOutcome } from "../attachments/read-job-runner";
import { serveJobs } from "./serve-jobs";

const openPdf: OpenPdf = async (options) => {
  const { getDocument } = await import("unpdf/pdfjs");
  const cMapUrl = fileURLToPath(new URL("cmaps/", import.meta.resolve("pdfjs-dist/package.json")));
  return getDocument({ ...options, cMapUrl });
};

serveJobs(
  async (job: ReadJob, { exchange }: { exchange: GitExchange }): Promise<ReadJobOutcome> => {
    try {
      return { result: await runReadJob(job, openPdf, exchange) };
    } catch (error) {
      if (isProblem(error)) return { status: error.status, detail: error.message };
      throw error;
    }
  },
);
