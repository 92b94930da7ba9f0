import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { useWorkspace } from "@/components/shell/workspace";
import { Button } from "@/components/ui/button";
import { Refusal } from "@/components/ui/callout";
import { MAX_UNFOLDED_CARDS } from "@/lib/client/child-group";
import { hasEnded } from "@/lib/client/family";
import { moveInspector } from "@/lib/client/inspector/address";
import { useStop } from "@/lib/client/session-actions";
import { useLive } from "@/lib/client/use-live";
import { countOf } from "@/lib/domain/text";
import { countsIn, StatusCounts, totalOf } from "./tally";

/** A phone has room for the total beside Stop all and this many counts. */
const FEW_COUNTS = 3;

/**
 * How the descendants are doing, while any is unfinished. It stays after a large run with
 * failures, whose receipts have pushed its cards out of sight.
 */
export function ChildrenBar(): ReactNode {
  const { canWrite } = useWorkspace();
  const tally = useLive((state) => state.family.tally);
  const total = totalOf(tally);
  const isOver = totalOf(tally, hasEnded) === total;
  if (isOver && !(tally.failed && total > MAX_UNFOLDED_CARDS)) return null;
  const canStop = canWrite && !isOver;
  const isCrowded = canStop && countsIn(tally).length > FEW_COUNTS;

  return (
    <section
      aria-label="Children"
      className="@container flex items-center gap-1 rounded-xl border bg-panel p-1.5"
    >
      <button
        type="button"
        title="Open the tree"
        onClick={() => moveInspector({ inspect: "tree" })}
        className="flex min-h-7 flex-1 flex-wrap items-center gap-x-2 rounded-md px-1.5 text-xs text-soft tabular-nums transition-colors hover:bg-wash @sm:gap-x-3"
      >
        <span className={`font-medium text-ink ${isCrowded ? "@max-sm:sr-only" : ""}`}>
          {countOf(total, "child", "children")}
        </span>
        <StatusCounts tally={tally} />
        <ChevronRight className="-ms-1 size-3.5 text-muted" />
      </button>
      {canStop && <StopAll />}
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
