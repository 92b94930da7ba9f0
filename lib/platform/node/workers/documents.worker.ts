import * as anydoc from "@firecrawl/anydoc-wasm";
import * as liteparse from "@llamaindex/liteparse-wasm";
import type { Libraries } from "../../common/documents/libraries";
import { drawPdfPage } from "../../common/documents/pdf";
import { readDocument } from "../../common/documents/read";
import { anydocModule, liteparseModule } from "../capped-wasm";
import type { DocumentJob } from "../documents/reader";
import { serveJobs } from "./serve-jobs";

const WASM_MEGABYTES = 1_024;

const libraries: Libraries = {
  async anydoc() {
    anydoc.initSync({ module: anydocModule(WASM_MEGABYTES) });
    return anydoc;
  },
  async liteparse() {
    liteparse.initSync({ module: liteparseModule(WASM_MEGABYTES) });
    return liteparse;
  },
};

serveJobs(async (job: DocumentJob) =>
  job.type === "text"
    ? readDocument(job.bytes, libraries)
    : drawPdfPage(job.bytes, job.page, await libraries.liteparse()),
);
