import { fileURLToPath } from "node:url";
import type { OpenPdf } from "../../common/attachments/documents";
import type { GitExchange } from "../../common/attachments/git-remote";
import { runReadJob, type ReadJob } from "../../common/attachments/read-job";
import { serveJobs } from "./serve-jobs";

const openPdf: OpenPdf = async (options) => {
  const { getDocument } = await import("unpdf/pdfjs");
  const cMapUrl = fileURLToPath(new URL("cmaps/", import.meta.resolve("pdfjs-dist/package.json")));
  return getDocument({ ...options, cMapUrl });
};

serveJobs((job: ReadJob, { exchange }: { exchange: GitExchange }) =>
  runReadJob(job, openPdf, exchange),
);
