import { newCallId } from "@/lib/agent/conversation";
import type { Operation } from "@/lib/agent/operation";
import type { ToolCallPart } from "@/lib/domain/message";
import { WORKFLOW_TOOL } from "@/lib/domain/workflows";
import { isStopped } from "@/lib/store/status";
import type { Agent } from "@/lib/store/tree";

/**
 * Makes the call that a person's message asks for, on the model's behalf. From there a saved
 * workflow is like any other, and the model is first called to read its result.
 */
export const requestedRuns: Operation = {
  plan(agent) {
    if (agent.parent || requestsTo(agent).length === 0) return undefined;
    return (step) =>
      step.commit((tx) => {
        if (isStopped(agent)) return;
        const parts = requestsTo(agent).map((call): ToolCallPart => {
          return { type: "tool-call", id: newCallId(tx), name: WORKFLOW_TOOL, arguments: call };
        });
        const notes = { synthetic: true } as const;
        tx.append(agent, { role: "assistant", author: agent.actor, parts, notes });
      });
  },
};

function requestsTo({ history }: Agent): string[] {
  const lastReply = history.findLastIndex(({ role }) => role === "assistant");
  return history.slice(lastReply + 1).flatMap(({ notes }) => notes.workflowCall ?? []);
}
