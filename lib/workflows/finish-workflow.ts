import { cancelWorkflowChildren, endWorkflow } from "@/lib/agent/endings";
import type { WorkflowRow } from "@/lib/db/schema/workflows";
import { quote } from "@/lib/domain/quoting";
import type { Agent } from "@/lib/store/tree";
import {
  stillRunning,
  unsettledWorkflowChildren,
  workflowActivations,
} from "@/lib/store/workflows";
import { unlessAborted } from "@/lib/util/clock";
import { firstChars, pluralize } from "@/lib/util/text";
import type { WorkflowRunDeps } from "./run-workflow";
import type { ScriptEnd } from "./sandbox";

const QUOTED_CLEANUP_ERRORS = 3;
const CLEANUP_ERROR_CHARS = 200;

/**
 * Disposes of the children that a script has left unfinished, and only then stores its answer.
 * After a crash in between, the journal brings the script to the same end.
 */
export async function finishWorkflow(
  { store: { writer }, manager }: Pick<WorkflowRunDeps, "store" | "manager">,
  agent: Agent,
  workflow: WorkflowRow,
  { status, text }: ScriptEnd,
  signal: AbortSignal,
): Promise<void> {
  const { callId } = workflow;
  const left = await writer.commit((tx) => {
    if (!stillRunning(agent, workflow)) return [];
    cancelWorkflowChildren(tx, agent, callId, "Cancelled because its workflow had ended.");
    return unsettledWorkflowChildren(agent, callId).map(({ activation }) => activation);
  });
  await unlessAborted(Promise.all(left.map((run) => manager.outcomeOf(run))), signal);
  await writer.commit((tx) => {
    if (stillRunning(agent, workflow))
      endWorkflow(tx, agent, callId, status, text, describeFailedCleanups(agent, callId));
  });
}

function describeFailedCleanups(agent: Agent, callId: string): string | undefined {
  const failures = workflowActivations(agent, callId).flatMap(({ childId, cleanupError }) => {
    if (cleanupError === null) return [];
    const { name } = agent.tree.agent(childId).actor;
    return `${quote(name)}: ${quote(firstChars(cleanupError, CLEANUP_ERROR_CHARS))}`;
  });
  if (failures.length === 0) return undefined;
  const count = pluralize(failures.length, "child", "children");
  return `Cleanup failed for ${count}. ${failures.slice(0, QUOTED_CLEANUP_ERRORS).join(", ")}`;
}
