import type { ShellFiles } from "@/lib/tools/shell/shell-files";
import { interpretShell, type ShellJob, type ShellLimits } from "../../common/shell/interpret";
import { serveJobs } from "./serve-jobs";

const LIMITS: ShellLimits = {
  // Bytes lie outside the heap, so the worker's cap does not count them.
  bufferBytes: 128_000_000,
  tmpBytes: 64_000_000,
  commands: 2_000_000,
  steps: 100_000_000,
};

serveJobs((job: ShellJob, files: ShellFiles) => interpretShell(job, files, LIMITS));
