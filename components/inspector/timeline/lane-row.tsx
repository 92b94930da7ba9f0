/* oxlint-disable jsx-a11y/prefer-tag-over-role -- rows and cells are placed by time, which a table cannot do */
import { Power, Repeat, RotateCcw, Zap } from "lucide-react";
import { memo, type ReactNode } from "react";
import { StatusIcon, StatusLabel } from "@/components/ui/status";
import { formatElapsed } from "@/lib/client/text/format";
import {
  toAriaLabel,
  summarizeToolUses,
  describeItem,
  describeTrack,
} from "@/lib/client/timeline/descriptions";
import { workedMs, type TimelineRow } from "@/lib/client/timeline/rows";
import type { TimelineSpan } from "@/lib/client/timeline/spans";
import {
  isMarker,
  durationOf,
  type TrackItem,
  type TrackMarker,
  type Track,
} from "@/lib/client/timeline/tracks";
import type { TimelineViewport } from "@/lib/client/timeline/viewport";
import { statusAfter } from "@/lib/domain/session";
import { NAME_COLUMN_CLASSES, useRowPx, SPAN_CLASSES } from "./styles";

export const CURSOR_ID = "timeline-cursor";
/** The item index that stands for a row's name, which comes before its first item. */
export const NAME_CELL = -1;

/** A screen reader would read a cell again at every tick, so its words leave running times out. */
const NO_CLOCK = 0;
const MIN_BAR_PX = 2;
const MIN_CAPTIONED_PX = 52;
/** Where the lines from endings arrive. */
const ARROWHEAD =
  "absolute -bottom-1 -left-px border-x-[3.5px] border-b-4 border-x-transparent border-b-muted";
const OUTLINED = "z-1 outline-2 outline-offset-1 outline-ink";

interface Props {
  row: TimelineRow;
  index: number;
  parent: Track | undefined;
  view: TimelineViewport;
  now: number;
  /** The item that the cursor is on, if it is in this row. */
  cursor: number | undefined;
}

/** One session. Its cells have no handlers: the grid finds them by their data attributes. */
export const LaneRow = memo(function LaneRow(props: Props): ReactNode {
  const { row, index, parent, view, now, cursor } = props;
  const rowPx = useRowPx();
  const { label, status, depth, track } = row;
  const place = index === 0 ? "sticky top-0 z-2 border-b bg-canvas font-medium" : "absolute";
  const worked = workedMs(track, now);
  return (
    <div
      role="row"
      aria-rowindex={index + 1}
      aria-selected={cursor !== undefined}
      data-row={index}
      style={{ top: index * rowPx, height: rowPx }}
      className={`${place} flex w-full text-xs from-wash to-wash hover:bg-linear-to-r aria-selected:bg-linear-to-r`}
    >
      <div
        role="rowheader"
        id={cursor === NAME_CELL ? CURSOR_ID : undefined}
        data-item={NAME_CELL}
        style={{ paddingInlineStart: 12 + depth * 12 }}
        className={`${NAME_COLUMN_CLASSES} flex items-center gap-1.5 pe-2 -outline-offset-2 outline-accent ${cursor === NAME_CELL ? "group-focus-visible:outline-2" : ""}`}
      >
        <StatusIcon status={status} className="size-3.5" />
        <span dir="auto" className="truncate">
          {label}
        </span>
        <StatusLabel status={status} className="sr-only" />
        <span className="sr-only">{describeTrack(label, track, NO_CLOCK).facts.join(", ")}</span>
        <span
          aria-hidden
          className="ms-auto shrink-0 font-normal text-muted tabular-nums @max-lg:hidden"
        >
          {worked > 0 && formatElapsed(worked)}
        </span>
      </div>
      <div className="relative flex flex-1 items-center overflow-hidden *:absolute">
        {track.lane.runs.map(({ id, createdAt, startedAt, settledAt }) => (
          <span
            key={id}
            style={extentOf(
              view,
              startedAt ?? settledAt ?? now,
              settledAt ?? Math.max(now, createdAt),
            )}
            className="h-px bg-edge"
          />
        ))}
        {visibleItems(track.items, view, now, cursor).map(([at, item]) => (
          <div
            key={at}
            role="gridcell"
            id={at === cursor ? CURSOR_ID : undefined}
            aria-label={toAriaLabel(describeItem(item, parent, NO_CLOCK))}
            data-item={at}
            data-kind={item.kind}
            style={
              isMarker(item)
                ? { left: view.xOf(item.from) }
                : extentOf(view, item.from, item.to ?? now)
            }
            className={`flex h-4 items-center rounded-[3px] ${classesOf(item)} ${at === cursor ? OUTLINED : ""}`}
          >
            {isMarker(item) ? <PinMark pin={item} /> : <Bar span={item} view={view} now={now} />}
            {!isMarker(item) && !!item.step?.read.length && <span className={ARROWHEAD} />}
          </div>
        ))}
      </div>
    </div>
  );
});

function classesOf(item: TrackItem): string {
  if (!isMarker(item)) return item.stepId ? "cursor-pointer hover:opacity-80" : "";
  // An ending stands after its last span, and a new run before its first.
  return (
    { ending: "z-1", again: "z-1 -translate-x-full" }[item.kind as string] ?? "z-1 -translate-x-1/2"
  );
}

function Bar({
  span,
  view,
  now,
}: {
  span: TimelineSpan;
  view: TimelineViewport;
  now: number;
}): ReactNode {
  const { kind, from, to, tools } = span;
  const isWide = extentOf(view, from, to ?? now).width >= MIN_CAPTIONED_PX;
  return (
    <span
      className={`me-px min-w-0.5 flex-1 overflow-hidden ${SPAN_CLASSES[kind]} ${to === null ? "rounded-e-none" : ""}`}
    >
      {isWide && (kind === "model" || kind === "tools") && (
        <span className="block truncate px-1 font-normal tabular-nums">
          {tools ? summarizeToolUses(tools) : formatElapsed(durationOf(span, now))}
        </span>
      )}
    </span>
  );
}

function PinMark({ pin }: { pin: TrackMarker }): ReactNode {
  const look = "size-3 rounded-full bg-canvas";
  if (pin.kind === "ending")
    return <StatusIcon status={statusAfter(pin.run.stopReason)} className={look} />;
  if (pin.kind === "crash") return <Zap className={`${look} fill-current text-bad`} />;
  if (pin.kind === "replayed") return <RotateCcw className={`${look} text-soft`} />;
  const Icon = pin.kind === "again" ? (pin.isRetry ? RotateCcw : Repeat) : Power;
  return <Icon className={`${look} text-soft`} />;
}

/** Cut to the view, so that a caption stays in sight and no box is miles wide. */
function extentOf(
  view: TimelineViewport,
  from: number,
  to: number,
): { left: number; width: number } {
  const left = Math.max(-4, view.xOf(from));
  return { left, width: Math.max(MIN_BAR_PX, Math.min(view.width + 4, view.xOf(to)) - left) };
}

/** Of spans that share their pixels only the first is drawn, so a row's cost is bound by its width. */
function visibleItems(
  items: TrackItem[],
  view: TimelineViewport,
  now: number,
  cursor?: number,
): [number, TrackItem][] {
  const shown: [number, TrackItem][] = [];
  const drawnTo = new Map<TrackItem["kind"], number>();
  for (const [at, item] of items.entries()) {
    const [left, right] = [view.xOf(item.from), view.xOf(item.to ?? now)];
    const isHidden =
      right < 0 || left > view.width || right < (drawnTo.get(item.kind) ?? -Infinity);
    const isSliver = right - left < 1 && (item.kind === "queued" || item.kind === "tools");
    if ((isHidden || isSliver) && at !== cursor) continue;
    drawnTo.set(item.kind, right + MIN_BAR_PX);
    shown.push([at, item]);
  }
  return shown;
}
