import type { ReactNode } from "react";
import { onDemand } from "@/components/ui/on-demand";
import { Skeleton } from "@/components/ui/skeleton";
import { useHydrated } from "@/components/ui/use-hydrated";
import { useLive } from "@/lib/client/live/use-live";
import { argumentsOf, type ToolCallPart } from "@/lib/domain/message";
import { isRowsCard } from "@/lib/domain/workflows";

const RunCard = onDemand(async () => (await import("@/components/rows/run-card")).RunCard, {
  fallback: () => <Skeleton label="Loading the run" bars={["my-1 h-24"]} />,
});

/** The children are drawn in its place if there is no run, as when its call was refused. */
export function RowsRun({
  callId,
  call,
  children,
}: {
  callId: string;
  call?: ToolCallPart;
  children?: ReactNode;
}): ReactNode {
  const run = useLive((state) => state.workflows.get(callId));
  // Loaded on demand, a card would be hydrated late, against a state that has moved on.
  const isHydrated = useHydrated();
  if (!run || !isRowsCard(run) || !isHydrated) return children;
  const { task } = ((call && argumentsOf(call)) ?? {}) as { task?: string };
  return <RunCard run={run} task={task} />;
}
