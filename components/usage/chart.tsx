import { type ReactNode, useState } from "react";
import {
  formatCost,
  formatDollars,
  formatExactCount,
  formatTokens,
} from "@/lib/client/text/format";
import { totalTokens, type Usage, type UsageReport } from "@/lib/domain/usage";

export type UsageMeasure = "cost" | "tokens";

const MEASURES = {
  cost: { of: (usage: Usage) => usage.knownCost, format: formatDollars },
  tokens: { of: totalTokens, format: formatExactCount },
};

const dayName = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  timeZone: "UTC",
});
const nameOf = (day: string): string => dayName.format(new Date(day));

function describe({ day, usage }: UsageReport["days"][number]): string {
  return `${nameOf(day)}: ${usage.calls > 0 ? `${formatCost(usage)} · ${formatTokens(usage)}` : "no calls"}`;
}

/** A bar for each day. A screen reader gets the same figures as a list. */
export function UsageChart({
  days,
  measure,
}: {
  days: UsageReport["days"];
  measure: UsageMeasure;
}): ReactNode {
  const [pointed, setPointed] = useState<string | null>(null);
  const { of, format } = MEASURES[measure];
  const top = Math.max(...days.map(({ usage }) => of(usage)));
  const shown = days.find(({ day }) => day === pointed) ?? days.at(-1)!;
  return (
    <figure className="flex flex-col gap-1.5 text-xs text-muted tabular-nums">
      <figcaption className="flex justify-between gap-4">
        <span>{top > 0 && format(top)}</span>
        <span className="text-ink">{describe(shown)}</span>
      </figcaption>
      <ol
        aria-label="Usage by day"
        onPointerLeave={() => setPointed(null)}
        className="flex h-40 border-y border-b-edge [border-top-style:dashed]"
      >
        {days.map((entry) => {
          const { day, usage } = entry;
          const isPartial = measure === "cost" && usage.unpricedCalls > 0;
          return (
            <li
              key={day}
              onPointerEnter={() => setPointed(day)}
              className="relative flex min-w-0 flex-1 items-end justify-center hover:bg-wash"
            >
              {usage.calls > 0 && (
                <>
                  <span className="sr-only">{describe(entry)}</span>
                  <span
                    style={{ height: `${(100 * of(usage)) / (top || 1)}%` }}
                    className={`min-h-0.5 w-3/4 max-w-10 rounded-t-xs ${isPartial ? "bg-accent/45" : "bg-accent"}`}
                  />
                </>
              )}
            </li>
          );
        })}
      </ol>
      <div className="flex justify-between" aria-hidden>
        <span>{nameOf(days[0]!.day)}</span>
        {measure === "cost" && days.some(({ usage }) => usage.unpricedCalls > 0) && (
          <span>Pale days have unknown prices</span>
        )}
        <span>{nameOf(days.at(-1)!.day)}</span>
      </div>
    </figure>
  );
}
