import type { ReactNode } from "react";
import { useWorkspace } from "@/components/shell/workspace";
import { Button } from "@/components/ui/button";
import { Refusal } from "@/components/ui/callout";
import { hasEnded } from "@/lib/client/family";
import { useStop } from "@/lib/client/session-actions";
import { useLive } from "@/lib/client/use-live";
import { countOf } from "@/lib/domain/text";
import { StatusCounts, totalOf } from "./tally";

/** How the descendants are doing, and Stop all, for as long as any is unfinished. */
export function ChildrenBar(): ReactNode {
  const { canWrite } = useWorkspace();
  const tally = useLive((state) => state.family.tally);
  const total = totalOf(tally);
  if (totalOf(tally, hasEnded) === total) return null;

  return (
    <section
      aria-label="Children"
      className="@container flex items-center gap-3 rounded-xl border bg-panel py-1.5 ps-3 pe-2"
    >
      <div className="flex min-h-7 flex-1 flex-wrap items-center gap-x-3 text-xs text-soft tabular-nums">
        <span className="font-medium text-ink">{countOf(total, "child", "children")}</span>
        <StatusCounts tally={tally} />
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
