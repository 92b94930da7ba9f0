import type { ReactNode } from "react";
import { useWorkspace } from "@/components/shell/workspace";
import { Button } from "@/components/ui/button";
import { Refusal } from "@/components/ui/callout";
import { StatusIcon } from "@/components/ui/status";
import { hasEnded } from "@/lib/client/family";
import { useStop } from "@/lib/client/session-actions";
import { useLive } from "@/lib/client/use-live";
import type { Status } from "@/lib/domain/session";
import { countOf } from "@/lib/domain/text";

const ORDER: Status[] = [
  "running",
  "waiting",
  "queued",
  "paused",
  "completed",
  "failed",
  "cancelled",
];

/** How the descendants are doing, and Stop all, for as long as any is unfinished. */
export function ChildrenBar(): ReactNode {
  const { canWrite } = useWorkspace();
  const tally = useLive((state) => state.family.tally);
  const counts = ORDER.map((status) => ({ status, count: tally[status] ?? 0 })).filter(
    ({ count }) => count > 0,
  );
  if (counts.every(({ status }) => hasEnded(status))) return null;
  const total = counts.reduce((sum, { count }) => sum + count, 0);

  return (
    <section
      aria-label="Children"
      className="flex items-center gap-3 rounded-xl border bg-panel py-1.5 ps-3 pe-2"
    >
      <div className="flex min-h-7 flex-1 flex-wrap items-center gap-x-3 text-xs text-soft tabular-nums">
        <span className="font-medium text-ink">{countOf(total, "child", "children")}</span>
        {counts.map(({ status, count }) => (
          <span key={status} className="flex items-center gap-1">
            <StatusIcon status={status} className="size-3.5" />
            <span>
              {count} <span className="max-sm:sr-only">{status}</span>
            </span>
          </span>
        ))}
      </div>
      {canWrite && <StopAll />}
    </section>
  );
}

function StopAll(): ReactNode {
  const stop = useStop(
    useLive((state) => state.session.id),
    "tree",
  );
  return (
    <>
      <Refusal error={stop.error} />
      <Button size="small" disabled={stop.isPending} onClick={() => stop.mutate()}>
        Stop all
      </Button>
    </>
  );
}
