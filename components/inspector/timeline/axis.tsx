import { Zap } from "lucide-react";
import type { ReactNode } from "react";
import { timeOfDayFormat } from "@/lib/client/inspector/time-of-day";
import { formatDuration, formatElapsed } from "@/lib/client/text/format";
import type { TimelineViewport } from "@/lib/client/timeline/viewport";

const LABEL_PX = 52;

interface Props {
  view: TimelineViewport;
  /** When the server came back from a crash, or shut down. */
  restarts: number[];
}

export function Axis({ view, restarts }: Props): ReactNode {
  return (
    <div
      aria-hidden
      className="relative h-6 overflow-hidden text-xs/6 whitespace-nowrap text-muted tabular-nums"
    >
      {view
        .ticks()
        .filter(({ x }) => x < view.width - LABEL_PX)
        .map(({ time, x, sinceMs }) => (
          <span
            key={time}
            style={{ left: x }}
            className={`absolute ps-1 ${sinceMs === 0 ? "text-soft" : ""}`}
          >
            {sinceMs === 0 ? timeOfDayFormat.format(time) : `+${tickName(sinceMs)}`}
          </span>
        ))}
      {restarts.map((time) => (
        <span
          key={time}
          title="The server restarted"
          style={{ left: view.xOf(time) }}
          className="absolute top-1 -translate-x-1/2 rounded-full bg-canvas p-0.5"
        >
          <Zap className="size-3 fill-current text-bad" />
        </span>
      ))}
    </div>
  );
}

/** The lines and folds behind the rows. `now` is null once nothing goes on. */
export function Backdrop({ view, restarts, now }: Props & { now: number | null }): ReactNode {
  return (
    <div aria-hidden className="relative flex-1 overflow-hidden border-s *:absolute *:inset-y-0">
      {view.ticks().map(({ time, x }) => (
        <span key={time} style={{ left: x }} className="border-s border-line/60" />
      ))}
      {view.folds().map(({ from, to, x, width }) => (
        <span
          key={from}
          style={{ left: x, width }}
          className="flex items-end justify-center border-x border-dashed border-edge bg-panel pb-3"
        >
          {width >= 16 && (
            <span className="max-h-full truncate text-xs text-muted [writing-mode:vertical-rl]">
              {formatDuration(to - from)} with no work
            </span>
          )}
        </span>
      ))}
      {restarts.map((time) => (
        <span
          key={time}
          style={{ left: view.xOf(time) }}
          className="border-s border-dashed border-bad/60"
        />
      ))}
      {now !== null && (
        <span style={{ left: view.xOf(now) }} className="border-s border-accent/50" />
      )}
    </div>
  );
}

/** Ticks can be closer than a duration's usual precision. */
function tickName(ms: number): string {
  if (ms < 60_000) return ms < 1_000 ? formatElapsed(ms) : `${ms / 1_000}s`;
  return ms % 1_000 === 0 ? formatDuration(ms) : `${ms / 1_000}s`;
}
