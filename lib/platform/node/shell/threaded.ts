import type { ShellResult, Shell } from "@/lib/tools/shell/shell";
import type { ShellJob } from "../../common/shell/interpret";
import { simulatedShell } from "../../common/shell/simulated";
import { WorkerPool } from "../workers/pool";

const HEAP_MEGABYTES = 256;

/** The simulated shell, in workers. */
export function threadedShell(root: string): Shell {
  const pool = new WorkerPool<ShellJob, ShellResult>(root, "shell", HEAP_MEGABYTES);
  return simulatedShell("grep, rg, sed, awk, find, sort, diff, jq, yq, tar", (job, files, signal) =>
    pool.run(job, files, signal).catch((error: NodeJS.ErrnoException) => {
      if (error?.code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
      return { output: "", ending: `it needed more than ${HEAP_MEGABYTES} MB of memory` };
    }),
  );
}
