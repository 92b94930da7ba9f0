import { useLive } from "@/lib/client/live/use-live";
import type { Status } from "@/lib/domain/session";
import { countOpenCalls, type WorkflowCard } from "@/lib/domain/workflows";

/** A workflow that waits only for children who cannot go on is not running. */
export function useWorkflowStatus(workflow: WorkflowCard): Status {
  const cards = useLive((state) => (workflow.status === "running" ? state.subtree.cards : null));
  if (!cards) return workflow.status;
  const own = [...cards.values()].filter(
    ({ callId, delivery }) => callId === workflow.callId && delivery === "caller",
  );
  const held = own.filter(({ status }) => status === "paused" || status === "waiting");
  // A run over rows starts its children a few at a time.
  const open = workflow.rows
    ? own.filter(({ stopReason }) => stopReason === null).length
    : countOpenCalls(workflow);
  return held[0] && held.length >= open ? held[0].status : "running";
}
