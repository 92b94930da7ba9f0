import type { ReactNode } from "react";
import { StatusIcon } from "@/components/ui/status";
import { formatExactCount } from "@/lib/client/text/format";
import type { Status } from "@/lib/domain/session";
import { countOpenCalls, type AgentCallCounts, type WorkflowCard } from "@/lib/domain/workflows";

/** Progress among the children that the script has asked for so far. */
export function ProgressBar({
  tally: { calls, completed, failed, cancelled = 0 },
}: {
  tally: AgentCallCounts;
}): ReactNode {
  const words = [
    `${formatExactCount(completed)} of ${formatExactCount(calls)} completed`,
    failed > 0 && `${formatExactCount(failed)} failed`,
    cancelled > 0 && `${formatExactCount(cancelled)} cancelled`,
  ]
    .filter(Boolean)
    .join(", ");
  const share = (count: number): { width: string } => ({ width: `${(100 * count) / calls}%` });
  return (
    <div className="flex items-center gap-3 text-xs text-muted tabular-nums">
      <progress
        aria-label="Children that have ended"
        value={completed + failed + cancelled}
        max={calls}
        className="sr-only"
      />
      <div aria-hidden className="flex h-1.5 flex-1 overflow-hidden rounded-full bg-wash">
        <div style={share(completed)} className="bg-good transition-[width]" />
        <div style={share(failed)} className="bg-bad transition-[width]" />
        <div style={share(cancelled)} className="bg-muted transition-[width]" />
      </div>
      {words}
    </div>
  );
}

/** `status` is the workflow's, which a phase shares until its children have ended. */
export function Phases({
  workflow: { phases },
  status,
}: {
  workflow: WorkflowCard;
  status: Status;
}): ReactNode {
  if (phases.length === 0) return null;
  const statusOf = (phase: AgentCallCounts): Status => {
    if (countOpenCalls(phase) > 0) return status === "completed" ? "cancelled" : status;
    if (phase.failed > 0 && phase.completed === 0) return "failed";
    if (phase.cancelled && phase.completed === 0) return "cancelled";
    return phase === phases.at(-1) ? status : "completed";
  };
  return (
    <ol aria-label="Phases" className="flex flex-wrap gap-1.5 text-xs">
      {phases.map((phase, at) => (
        <li key={at} className="flex h-6 min-w-0 items-center gap-1.5 rounded-md bg-wash px-2">
          <StatusIcon status={statusOf(phase)} className="size-3.5" />
          <span className="truncate font-medium">{phase.name}</span>
          <span className="sr-only">{statusOf(phase)}</span>
          {phase.calls > 0 && (
            <span className="text-muted tabular-nums">
              {phase.completed}/{phase.calls}
            </span>
          )}
        </li>
      ))}
    </ol>
  );
}
