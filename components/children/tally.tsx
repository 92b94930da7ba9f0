import type { ReactNode } from "react";
import { StatusIcon } from "@/components/ui/status";
import { STATUSES_BY_URGENCY, hasEnded, type StatusTally } from "@/lib/client/live/subtree";
import type { Status } from "@/lib/domain/session";

/** The bar's segments, ended statuses first. Queued children are the part left empty. */
const FILLS: [Status, string][] = [
  ["completed", "bg-good"],
  ["failed", "bg-bad"],
  ["cancelled", "bg-muted"],
  ["waiting", "bg-warn"],
  ["paused", "bg-warn/40"],
  ["running", "bg-accent/45"],
];

export function countsByStatus(tally: StatusTally): { status: Status; count: number }[] {
  return STATUSES_BY_URGENCY.map((status) => ({ status, count: tally[status] ?? 0 })).filter(
    ({ count }) => count > 0,
  );
}

export function totalOf(
  tally: StatusTally,
  isCounted: (status: Status) => boolean = () => true,
): number {
  return countsByStatus(tally).reduce(
    (sum, { status, count }) => sum + (isCounted(status) ? count : 0),
    0,
  );
}

/** A narrow container shows only the icons and counts. Screen readers still get the words. */
export function StatusCounts({ tally }: { tally: StatusTally }): ReactNode {
  return countsByStatus(tally).map(({ status, count }) => (
    <span key={status} className="flex items-center gap-1">
      <StatusIcon status={status} className="size-3.5" />
      <span>
        {count} <span className="@max-xl:sr-only">{status}</span>
      </span>
    </span>
  ));
}

/** Only ever shown beside the counts, which say in words what its colours do. */
export function TallyBar({ tally }: { tally: StatusTally }): ReactNode {
  const total = totalOf(tally);
  return (
    <div className="relative flex h-1.5 gap-px overflow-hidden rounded-full bg-wash">
      <progress
        aria-label="Children that have ended"
        value={totalOf(tally, hasEnded)}
        max={total}
        className="absolute size-full opacity-0"
      />
      {FILLS.filter(([status]) => tally[status]).map(([status, fill]) => (
        <div
          key={status}
          style={{ width: `${(100 * tally[status]!) / total}%` }}
          className={`min-w-1 ${fill}`}
        />
      ))}
    </div>
  );
}
