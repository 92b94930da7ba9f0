import { UnfoldHorizontal, ZoomIn, ZoomOut } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { IconButton } from "@/components/ui/button";
import { formatElapsed } from "@/lib/client/text/format";
import { SPAN_NAMES } from "@/lib/client/timeline/descriptions";
import { ROW_FILTERS } from "@/lib/client/timeline/rows";
import type { SpanKind } from "@/lib/client/timeline/spans";
import type { Period } from "@/lib/client/timeline/time-scale";
import { durationsByKind, type Tracks } from "@/lib/client/timeline/tracks";
import type { TimelineViewport } from "@/lib/client/timeline/viewport";
import { ParameterSelect } from "../controls";
import { SPAN_CLASSES } from "./styles";

export const ZOOM_STEP = 2;

interface Props {
  tracks: Tracks;
  view: TimelineViewport;
  now: number;
  onZoom: (period: Period | null) => void;
}

/** The legend also shows the total time spent in each kind of span. */
export function TimelineToolbar({ tracks, view, now, onZoom }: Props): ReactNode {
  const totals = useMemo(() => durationsByKind(tracks.byId.values(), now), [tracks, now]);
  const kinds = (Object.keys(SPAN_NAMES) as SpanKind[]).filter((kind) => totals.has(kind));
  return (
    <div className="flex shrink-0 flex-wrap items-center gap-x-4 gap-y-1.5 border-b px-3 py-1.5">
      <span className="*:max-w-none">
        <ParameterSelect label="Rows" parameter="rows" options={Object.entries(ROW_FILTERS)} />
      </span>
      <div className="ms-auto -me-2 flex @5xl:order-last">
        <IconButton
          icon={ZoomOut}
          label="Zoom out"
          onClick={() => onZoom(view.zoomed(1 / ZOOM_STEP))}
        />
        <IconButton icon={ZoomIn} label="Zoom in" onClick={() => onZoom(view.zoomed(ZOOM_STEP))} />
        <IconButton
          icon={UnfoldHorizontal}
          label="Show the whole time"
          onClick={() => onZoom(null)}
        />
      </div>
      <ul
        aria-label="Time of all agents together"
        className="flex basis-full flex-wrap gap-x-4 gap-y-1 py-0.5 text-xs @5xl:flex-1"
      >
        {kinds.map((kind) => (
          <li key={kind} className="flex items-center gap-1.5 whitespace-nowrap text-muted">
            <span className={`max-h-3 w-4 ${SPAN_CLASSES[kind]}`} />
            {SPAN_NAMES[kind]}{" "}
            <span className="text-ink tabular-nums">{formatElapsed(totals.get(kind)!)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
