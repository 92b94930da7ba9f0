import type { ComponentProps, ReactNode } from "react";
import { ToolCall } from "@/components/chat/tool-call";
import { onDemand } from "@/components/ui/on-demand";
import { Skeleton } from "@/components/ui/skeleton";
import { useHydrated } from "@/components/ui/use-hydrated";
import { useLive } from "@/lib/client/live/use-live";

const WorkflowCard = onDemand(async () => (await import("./workflow-card")).WorkflowCard, {
  fallback: () => <Skeleton label="Loading the workflow" bars={["my-1 h-24"]} />,
});

/** A call that was refused, or that a fork inherited, has no workflow behind it. */
export function WorkflowCall(props: ComponentProps<typeof ToolCall>): ReactNode {
  const hasBegun = useLive((state) => state.workflows.has(props.call.id));
  // Loaded on demand, a card would be hydrated late, against a state that has moved on.
  const isHydrated = useHydrated();
  return hasBegun && isHydrated ? <WorkflowCard {...props} /> : <ToolCall {...props} />;
}
