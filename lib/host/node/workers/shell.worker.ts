import type { FileCalls } from "@/lib/tools/shell/file-calls";
import { interpret, type ShellJob } from "../../common/shell/interpret";
import { serveJobs } from "./serve-jobs";

/** Bytes lie outside the heap, so the worker's cap does not count them. */
const ROOM = { bufferBytes: 128_000_000, tmpBytes: 64_000_000 };

serveJobs((job: ShellJob, files: FileCalls) => interpret(job, files, ROOM));
