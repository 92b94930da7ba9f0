import type { FetchedPage } from "@/lib/tools/web/fetch-tool";
import { extractPageText } from "@/lib/tools/web/readable";
import { serveJobs } from "./serve-jobs";

serveJobs(async (page: FetchedPage) => extractPageText(page));
