import type { ActivationManager } from "@/lib/activations/manager";
import type { ActivationRow } from "@/lib/db/schema/trees";
import type { AgentCallOutcome } from "@/lib/db/schema/workflows";
import { replacesOutcome } from "@/lib/store/climbs";
import type { Agent } from "@/lib/store/tree";
import { workflowActivations } from "@/lib/store/workflows";

/**
 * Returns a function that puts the outcome of a child's retry in place of its first. An ending
 * keeps its place and its time, so that the script makes the same calls wherever it can.
 */
export function retriedOutcomes(
  manager: ActivationManager,
  agent: Agent,
  callId: string,
): (endings: AgentCallOutcome[]) => Promise<AgentCallOutcome[]> {
  const standing = new Map<string | null, ActivationRow>();
  for (const run of workflowActivations(agent, callId).toSorted((a, b) => a.number - b.number)) {
    // One that is still climbing belongs to the next replay, even after a crash in this one.
    const counts = !run.retryId && replacesOutcome(run, standing.get(run.childId));
    if (run.number === 1 || counts) standing.set(run.childId, run);
  }

  async function revise(ending: AgentCallOutcome): Promise<AgentCallOutcome> {
    const run = standing.get(ending.childId);
    if (!run || run.number === 1) return ending;
    const { stopReason, error, result, rejectedResults } = await manager.outcomeOf(run);
    return { ...ending, stopReason, error, result, rejectedResults };
  }
  return (endings) => Promise.all(endings.map(revise));
}
