import type { Page } from "@/lib/tools/web/fetch-tool";
import { readablePage } from "@/lib/tools/web/readable";
import { serveJobs } from "./serve-jobs";

serveJobs(async (page: Page) => readablePage(page));
