import type { ShellResult, Shell } from "@/lib/tools/shell/shell";
import { createShellFiles, type ShellFiles } from "@/lib/tools/shell/shell-files";
import { FairSemaphore } from "@/lib/util/fair-semaphore";
import { errorMessage } from "@/lib/util/problem";
import type { ShellJob } from "./interpret";

/**
 * Bash as an interpreter. It can reach only the workspace, through `ShellFiles`. `commands` are the
 * ones worth naming to a model, and `run` calls `interpretShell` with the best isolation available.
 */
export function simulatedShell(
  commands: string,
  run: (job: ShellJob, files: ShellFiles, signal: AbortSignal) => Promise<ShellResult>,
): Shell {
  // The interpreter holds several copies of a file, so one command at a time reads large ones.
  const largeFiles = new FairSemaphore<unknown>(1, 1);
  return {
    isReal: false,
    description: `It is simulated: it has the usual text and file commands (${commands}), but no network, git, Python or Node.`,
    async run(workspace, { script, cwd, readOnly, signal }) {
      let turn: Promise<(() => void) | undefined> | undefined;
      const takeTurn = async (): Promise<void> => {
        await (turn ??= largeFiles.acquire(workspace, signal));
        signal.throwIfAborted();
      };
      try {
        return await run({ script, cwd }, createShellFiles(workspace, readOnly, takeTurn), signal);
      } catch (error) {
        if (signal.aborted) return { output: "", ending: String(signal.reason) };
        // The interpreter throws where bash would print, such as at a redirection that fails.
        return { output: errorMessage(error), ending: 1 };
      } finally {
        void turn?.then((release) => release?.());
      }
    },
  };
}
