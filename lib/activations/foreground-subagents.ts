import type { Operation } from "@/lib/agent/operation";
import { hasUnsettledChild, isForeground, isPausedByParent } from "@/lib/store/status";
import type { SubagentOperation } from "./subagent-operation";

/**
 * Foreground children hold their parent's turn open, and are suspended whenever it yields. After a
 * restart they are rebuilt from their last stored step: the crash counts against the chat's turn,
 * if they keep that open.
 */
export const foregroundSubagents: Operation & SubagentOperation = {
  plan: (agent) => (hasUnsettledChild(agent, isForeground) ? "park" : undefined),

  supervise(child, manager) {
    if (isPausedByParent(child)) manager.suspend(child);
    else manager.run(child);
  },
};
