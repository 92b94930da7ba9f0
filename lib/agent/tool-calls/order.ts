import type { ToolCallPart } from "@/lib/domain/message";
import { workspaceUseOf, type Toolbox, type WorkspaceUse } from "./tool";

/**
 * Those of a reply's unanswered calls that wait for no earlier one. Calls that use the workspace go
 * in the order written, except that a run of reads, or of calls that share it, goes together.
 */
export function unblockedCalls(
  unanswered: readonly ToolCallPart[],
  toolbox: Toolbox,
): ToolCallPart[] {
  const earlier = new Set<WorkspaceUse>();
  return unanswered.filter((call) => {
    const use = workspaceUseOf(toolbox.named(call.name), call);
    if (use === "none") return true;
    const isUnblocked = [...earlier].every((other) => other === use && use !== "changes");
    earlier.add(use);
    return isUnblocked;
  });
}
