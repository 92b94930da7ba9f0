import type { ReactNode } from "react";
import { countsByStatus, TallyBar, totalOf } from "@/components/children/tally";
import { Button } from "@/components/ui/button";
import { StatusIcon } from "@/components/ui/status";
import {
  type InspectorTab,
  navigateInspector,
  useInspectorLocation,
} from "@/lib/client/inspector/location";
import { hasEnded } from "@/lib/client/live/subtree";
import { useLive } from "@/lib/client/live/use-live";
import { useShownRun } from "@/lib/client/rows/use-run";
import { formatCost, formatExactCount, formatTokens } from "@/lib/client/text/format";
import type { Status } from "@/lib/domain/session";
import { pluralize } from "@/lib/util/text";
import { RunStatus } from "./run-status";

/** How far the run is and what it has cost, and above the tree what a person should look at. */
export function Overview({ tab }: { tab: InspectorTab }): ReactNode {
  const tally = useLive((state) => state.subtree.tally);
  const { childId, get } = useInspectorLocation();
  // Its transcript needs the room.
  const hasChildOpen = useLive(
    ({ subtree, session }) =>
      tab === "tree" && childId !== session.id && subtree.cards.has(childId ?? ""),
  );
  const total = totalOf(tally);
  // A run over rows has its own, which counts the rows that have no child yet.
  const showsRun = useShownRun() !== undefined;
  if (total === 0 || showsRun) return null;
  const ended = totalOf(tally, hasEnded);
  const children = pluralize(total, "child", "children");
  const filter = (status: Status): void =>
    navigateInspector({
      inspect: tab === "results" ? tab : "tree",
      status: get("status") === status && !get("cause") ? null : status,
      cause: null,
    });

  return (
    <section
      aria-label="Overview"
      className={`shrink-0 border-b bg-panel/60 ${hasChildOpen ? "@max-xl:hidden" : ""}`}
    >
      <div className="flex flex-col gap-2 px-3 pt-2.5 pb-1.5 tabular-nums">
        <div className="flex flex-wrap items-baseline justify-between gap-x-3">
          <h2 className="font-semibold">
            {ended < total ? `${formatExactCount(ended)} of ${children} ended` : children}
          </h2>
          <Spending />
        </div>
        <TallyBar tally={tally} />
        <div className="-mx-1.5 flex flex-wrap">
          {countsByStatus(tally).map(({ status, count }) => (
            <Button
              key={status}
              variant="ghost"
              size="small"
              aria-pressed={get("status") === status}
              className="gap-1! px-1.5! aria-pressed:bg-wash aria-pressed:text-ink aria-pressed:inset-ring aria-pressed:inset-ring-edge"
              onClick={() => filter(status)}
            >
              <StatusIcon status={status} className="size-3.5" />
              {count} {status}
            </Button>
          ))}
        </div>
      </div>
      {tab === "tree" && !hasChildOpen && <RunStatus />}
    </section>
  );
}

/** Of the session and all beneath it. A link shows tokens, and never money. */
export function Spending(): ReactNode {
  const usage = useLive((state) => state.session.treeUsage);
  const cost = formatCost(usage);
  return (
    <p className="text-xs text-muted">
      {pluralize(usage.calls, "call")} · {formatTokens(usage)}
      {cost && (
        <>
          {" · "}
          <span className={usage.knownCost > 0 ? "text-sm font-semibold text-ink" : ""}>
            {cost}
          </span>
        </>
      )}
    </p>
  );
}
