import { messageOf } from "@/lib/domain/problem";
import { fileCalls, type FileCalls } from "@/lib/tools/shell/file-calls";
import type { CommandResult, Shell } from "@/lib/tools/shell/shell";
import type { ShellJob } from "./interpret";

/**
 * Bash as an interpreter. It can reach only the workspace, through `FileCalls`. `commands` are the
 * ones worth naming to a model, and `run` calls `interpretShell` with the best isolation available.
 */
export function simulatedShell(
  commands: string,
  run: (job: ShellJob, files: FileCalls, signal: AbortSignal) => Promise<CommandResult>,
): Shell {
  return {
    isReal: false,
    description: `It is simulated: it has the usual text and file commands (${commands}), but no network, git, Python or Node.`,
    async run(workspace, { script, cwd, readOnly, signal }) {
      try {
        return await run({ script, cwd }, fileCalls(workspace, readOnly), signal);
      } catch (error) {
        if (signal.aborted) return { output: "", ending: String(signal.reason) };
        // The interpreter throws where bash would print, such as at a redirection that fails.
        return { output: messageOf(error), ending: 1 };
      }
    },
  };
}
