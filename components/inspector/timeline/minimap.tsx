import { type PointerEvent, type ReactNode, useMemo, useState } from "react";
import { isWork, type Period, type TimeScale } from "@/lib/client/timeline/time-scale";
import type { Tracks } from "@/lib/client/timeline/tracks";
import type { TimelineViewport } from "@/lib/client/timeline/viewport";
import { NAME_COLUMN_CLASSES } from "./styles";

const BINS = 160;
/** A drag across less of the whole than this is a click. */
const MIN_SELECTION = 0.01;

interface Props {
  tracks: Tracks;
  view: TimelineViewport;
  now: number;
  onChoose: (period: Period | null) => void;
}

/** The whole run at a glance: how many agents were at work, and where calls or children failed. */
export function Minimap({ tracks, view, now, onChoose }: Props): ReactNode {
  const { scale } = view;
  const { load, failures } = useMemo(() => loadOf(tracks, scale, now), [tracks, scale, now]);
  const peak = Math.max(1, ...load);
  const [drag, setDrag] = useState<[number, number] | null>(null);
  const [start, end] = drag?.toSorted((a, b) => a - b) ?? [view.start, view.start + view.length];

  function onPointerUp(): void {
    if (!drag) return;
    const isClick = end! - start! < MIN_SELECTION;
    onChoose(
      isClick
        ? view.periodOf(start! - view.length / 2, view.length)
        : view.periodOf(start!, end! - start!),
    );
    setDrag(null);
  }

  return (
    <div className="flex h-10 items-end">
      <p className={`${NAME_COLUMN_CLASSES} truncate ps-3 pb-1 text-xs text-muted`}>
        Up to {Math.round(peak)} at work
      </p>
      <div
        aria-hidden
        data-drags
        title="Drag across a part to zoom to it"
        className="relative mx-2.5 h-9 flex-1 cursor-crosshair touch-none"
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          setDrag([placeOf(event), placeOf(event)]);
        }}
        onPointerMove={(event) => drag && setDrag([drag[0], placeOf(event)])}
        onPointerUp={onPointerUp}
        onPointerCancel={() => setDrag(null)}
      >
        <svg viewBox={`0 0 ${BINS} 1`} preserveAspectRatio="none" className="mt-2 h-7 w-full">
          <path
            d={`M0 1${load.map((count) => `V${(1 - count / peak).toFixed(3)}h1`).join("")}V1z`}
            className="fill-accent/25"
          />
        </svg>
        {[...failures].map((bin) => (
          <span
            key={bin}
            style={{ left: `${(bin / BINS) * 100}%` }}
            className="absolute top-0 h-1.5 w-0.5 bg-bad"
          />
        ))}
        {end! - start! < 1 && (
          <span
            style={{ left: `${start! * 100}%`, width: `${(end! - start!) * 100}%` }}
            className="absolute inset-y-0 min-w-1 rounded-sm border border-soft bg-wash"
          />
        )}
      </div>
    </div>
  );
}

function placeOf({ clientX, currentTarget }: PointerEvent): number {
  const { left, width } = currentTarget.getBoundingClientRect();
  return Math.max(0, Math.min(1, (clientX - left) / width));
}

/** For each bin, how many agents were at work in it on average. */
function loadOf(
  { byId }: Tracks,
  scale: TimeScale,
  now: number,
): { load: number[]; failures: Set<number> } {
  const load = Array.from({ length: BINS }, () => 0);
  const failures = new Set<number>();
  for (const { spans } of byId.values()) {
    for (const { kind, from, to } of spans) {
      if (!isWork(kind)) continue;
      const [start, end] = [scale.positionOf(from) * BINS, scale.positionOf(to ?? now) * BINS];
      if (kind === "failed") failures.add(Math.floor(end));
      for (let bin = Math.floor(start); bin < end; bin++) {
        load[bin]! += Math.min(end, bin + 1) - Math.max(start, bin);
      }
    }
  }
  return { load, failures };
}
