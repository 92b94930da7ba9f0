import { messageOf } from "@/lib/domain/problem";
import { fileCalls } from "@/lib/tools/shell/file-calls";
import type { Command, CommandResult, Shell } from "@/lib/tools/shell/shell";
import { WorkerPool } from "../workers/pool";

const HEAP_MEGABYTES = 256;

export type ShellJob = Pick<Command, "script" | "cwd">;

/** Bash as an interpreter in a worker. All that it can reach is the workspace, by asking. */
export function simulatedShell(root: string): Shell {
  const pool = new WorkerPool<ShellJob, CommandResult>(root, "shell", HEAP_MEGABYTES);
  return {
    isReal: false,
    description:
      "It is simulated: it has the usual text and file commands (grep, rg, sed, awk, find, sort, diff, jq, yq, tar), but no network, git, Python or Node.",
    async run(workspace, { script, cwd, readOnly, signal }) {
      try {
        return await pool.run({ script, cwd }, fileCalls(workspace, readOnly), signal);
      } catch (error) {
        if (signal.aborted) return { output: "", ending: String(signal.reason) };
        if ((error as NodeJS.ErrnoException).code === "ERR_WORKER_OUT_OF_MEMORY") {
          return { output: "", ending: `it needed more than ${HEAP_MEGABYTES} MB of memory` };
        }
        // The interpreter throws where bash would print, such as at a redirection that fails.
        return { output: messageOf(error), ending: 1 };
      }
    },
  };
}
