import { endWithoutResult } from "@/lib/agent/endings";
import type { SubagentOperation } from "./subagent-operation";

/** Background children go on whatever their parent does. A restart costs them an attempt. */
export function backgroundSubagents(resumeAttempts: number): SubagentOperation {
  return {
    supervise: (child, manager) => manager.run(child),

    interrupted(tx, child, attempt) {
      const attempts = [...child.activation.attempts, attempt];
      tx.updateActivation(child, { attempts });
      const crashes = attempts.filter(({ cause }) => cause === "crash").length;
      if (attempt.cause === "shutdown" || crashes <= resumeAttempts) return;
      const error = `The server crashed ${crashes === 1 ? "once" : `${crashes} times`} while it was running, and it has no attempts left.`;
      endWithoutResult(tx, child, "interrupted", error);
    },
  };
}
