import type { Workspace } from "@/lib/tools/workspace/workspace";
import { errorMessage } from "@/lib/util/problem";

/** Real programs write past the workspace's own checks, so what they have made is counted. */
export async function watchWorkspaceLimits(
  workspace: Workspace,
  early: AbortController,
): Promise<{ isFull: boolean; check: () => Promise<void> }> {
  const before = await workspace.ensureCreated();
  return {
    isFull: workspace.exceededLimit({ bytes: 0, files: 0 }, before) !== undefined,
    async check() {
      try {
        const limit = workspace.exceededLimit(before, await workspace.recount());
        if (limit) early.abort(`the workspace went over its limit of ${limit}`);
      } catch (error) {
        early.abort(`the workspace could not be measured: ${errorMessage(error)}`);
      }
    },
  };
}
