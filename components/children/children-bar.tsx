import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { ActionButton } from "@/components/ui/action-button";
import { ErrorMessage } from "@/components/ui/callout";
import { stopSession } from "@/lib/client/api/session-actions";
import { MAX_UNFOLDED_CARDS } from "@/lib/client/chat/child-group";
import { navigateInspector } from "@/lib/client/inspector/location";
import { hasEnded } from "@/lib/client/live/subtree";
import { useLive } from "@/lib/client/live/use-live";
import { pluralize } from "@/lib/util/text";
import { countsByStatus, StatusCounts, totalOf } from "./tally";

/** A phone has room for the total beside Stop all and this many counts. */
const FEW_COUNTS = 3;

/**
 * How the descendants are doing, while any is unfinished. It stays after a large run with
 * failures, whose cards may have scrolled out of sight.
 */
export function ChildrenBar(): ReactNode {
  const { canWrite } = useShell();
  const tally = useLive((state) => state.subtree.tally);
  const total = totalOf(tally);
  const isOver = totalOf(tally, hasEnded) === total;
  if (isOver && !(tally.failed && total > MAX_UNFOLDED_CARDS)) return null;
  const canStop = canWrite && !isOver;
  const isCrowded = canStop && countsByStatus(tally).length > FEW_COUNTS;

  return (
    <section
      aria-label="Children"
      className="@container flex flex-wrap items-center gap-1 rounded-xl border bg-panel p-1.5"
    >
      <button
        type="button"
        title="Open the tree"
        onClick={() => navigateInspector({ inspect: "tree" })}
        className="flex min-h-7 flex-1 flex-wrap items-center gap-x-2 rounded-md px-1.5 text-xs text-soft tabular-nums transition-colors hover:bg-wash @sm:gap-x-3"
      >
        <span className={`font-medium text-ink ${isCrowded ? "@max-sm:sr-only" : ""}`}>
          {pluralize(total, "child", "children")}
        </span>
        <StatusCounts tally={tally} />
        <ChevronRight className="-ms-1 size-3.5 text-muted" />
      </button>
      {canStop && <StopAll />}
    </section>
  );
}

function StopAll(): ReactNode {
  const id = useLive((state) => state.session.id);
  const [error, setError] = useState<Error | null>(null);
  return (
    <>
      <ErrorMessage error={error} className="order-last basis-full px-1.5" />
      <ActionButton size="small" action={() => stopSession(id, "tree")} onError={setError}>
        Stop all
      </ActionButton>
    </>
  );
}
