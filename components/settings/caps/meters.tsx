import type { ReactNode } from "react";
import { formatDollars, formatExactCount } from "@/lib/client/text/format";
import type { Cap } from "@/lib/domain/caps";
import { formatLimitDollars } from "@/lib/domain/usage";

const MEASURES = [
  { key: "usd", name: "Cost", format: formatDollars, formatLimit: formatLimitDollars },
  { key: "tokens", name: "Tokens", format: formatExactCount, formatLimit: formatExactCount },
] as const;

/** From this share of a cap on, its bar warns. */
const NEARLY_SPENT = 0.8;

/** What has been spent of a cap, and what is left, in each measure. */
export function CapMeters({ cap }: { cap: Cap }): ReactNode {
  return (
    <dl className="grid gap-x-6 gap-y-3 py-1 pe-1 text-xs tabular-nums sm:grid-cols-2">
      {MEASURES.map(({ key, name, format, formatLimit }) => {
        const [spent, limit] = [cap.spent[key], cap.limit[key]];
        const share = spent / (limit ?? Infinity);
        const left = limit && (share < 1 ? `${format(limit - spent)} left` : "Reached");
        return (
          <div key={key} className="grid grid-cols-[auto_1fr] content-start gap-x-3 gap-y-1">
            <dt className="text-muted">{name}</dt>
            <dd className={`text-end font-medium ${share < 1 ? "" : "text-bad"}`}>
              {left ?? "No cap"}
            </dd>
            <dd className="col-span-2 flex flex-col gap-1 text-muted">
              {limit && <Bar share={share} />}
              {format(spent)} {limit ? `of ${formatLimit(limit)}` : "so far"}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

function Bar({ share }: { share: number }): ReactNode {
  const colour = share >= 1 ? "bg-bad" : share >= NEARLY_SPENT ? "bg-warn" : "bg-accent";
  return (
    <span className="flex h-1.5 overflow-hidden rounded-full bg-wash">
      {share > 0 && (
        <span style={{ width: `${100 * share}%` }} className={`min-w-1 rounded-full ${colour}`} />
      )}
    </span>
  );
}
