import { endWithoutResult } from "@/lib/agent/endings";
import type { ActivationRow } from "@/lib/db/schema/trees";
import type { SubagentOperation } from "./subagent-operation";

/** Background children go on whatever their parent does. A restart costs them an attempt. */
export function backgroundSubagents(resumeAttempts: number): SubagentOperation {
  return {
    supervise: (child, manager) => manager.run(child),

    interrupted(tx, child, attempt) {
      tx.updateActivation(child, { attempts: [...child.activation.attempts, attempt] });
      const crashes = crashesDuring(child.activation);
      if (attempt.cause === "shutdown" || crashes <= resumeAttempts) return;
      const error = `The server crashed ${crashes === 1 ? "once" : `${crashes} times`} while it was running, and it has no attempts left.`;
      endWithoutResult(tx, child, "interrupted", error);
    },
  };
}

export function crashesDuring({ attempts }: ActivationRow): number {
  return attempts.filter(({ cause }) => cause === "crash").length;
}
