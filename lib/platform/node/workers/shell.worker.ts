import type { ShellFiles } from "@/lib/tools/shell/shell-files";
import { interpretShell, type ShellJob } from "../../common/shell/interpret";
import { serveJobs } from "./serve-jobs";

/** Bytes lie outside the heap, so the worker's cap does not count them. */
const MEMORY_LIMITS = { bufferBytes: 128_000_000, tmpBytes: 64_000_000 };

serveJobs((job: ShellJob, files: ShellFiles) => interpretShell(job, files, MEMORY_LIMITS));
