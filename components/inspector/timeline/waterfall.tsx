import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { useInspectorLocation } from "@/lib/client/inspector/location";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import { ROW_FILTERS, timelineRows, type RowFilter } from "@/lib/client/timeline/rows";
import { burstsOf, TimeScale } from "@/lib/client/timeline/time-scale";
import type { Tracks } from "@/lib/client/timeline/tracks";
import { TimelineViewport } from "@/lib/client/timeline/viewport";
import { Axis, Backdrop } from "./axis";
import { listenForGestures } from "./gestures";
import { TimelineGrid } from "./grid";
import { Minimap } from "./minimap";
import { NAME_COLUMN_CLASSES } from "./styles";
import { TimelineToolbar } from "./toolbar";
import { useZoomPeriod } from "./use-zoom-period";

/** The rows have a scroll bar. What lies above and behind them keeps room for one, so as to line up. */
const BESIDE_SCROLL_BAR = "overflow-hidden [scrollbar-gutter:stable]";

/** Each render moves every bar, so the clock forces one only after this long with no update. */
const QUIET_MS = 1_500;

export function Waterfall({ tracks }: { tracks: Tracks }): ReactNode {
  const live = useLiveSession();
  const asked = useInspectorLocation().get("rows") ?? "";
  const choice = Object.hasOwn(ROW_FILTERS, asked) ? (asked as RowFilter) : "all";
  // Cards change many times a second. Rows take their names and statuses at the pace of the tracks.
  const rows = useMemo(() => {
    const { session, subtree } = live.get();
    return timelineRows(session, subtree.cards, tracks, choice);
  }, [live, tracks, choice]);
  const bursts = useMemo(() => burstsOf(tracks.byId.values()), [tracks]);
  const restarts = useMemo(() => restartsIn(tracks), [tracks]);
  const isMoving = bursts.isOpen && !live.visit?.link.frozenAt;
  const now = useLive((state) =>
    isMoving && state.now > tracks.at + QUIET_MS ? state.now : tracks.at,
  );
  const scale = useMemo(() => new TimeScale(bursts, now), [bursts, now]);

  const area = useRef<HTMLDivElement>(null);
  const ruler = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [period, setPeriod] = useZoomPeriod();
  const view = useMemo(() => new TimelineViewport(scale, period, width), [scale, period, width]);

  // Several gestures can come before the next drawing, and each builds on the one before.
  const zoom = useEffectEvent((factor: number, clientX: number) => {
    const x = clientX - ruler.current!.getBoundingClientRect().left;
    setPeriod((before) =>
      new TimelineViewport(scale, before, width).zoomed(factor, Math.max(0, x)),
    );
  });
  const pan = useEffectEvent((px: number) =>
    setPeriod((before) => new TimelineViewport(scale, before, width).panned(px)),
  );
  useEffect(
    () =>
      listenForGestures(area.current!, {
        zoom: (factor, x) => zoom(factor, x),
        pan: (px) => pan(px),
      }),
    [],
  );
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry!.contentRect.width));
    observer.observe(ruler.current!);
    return () => observer.disconnect();
  }, []);

  return (
    <>
      <TimelineToolbar tracks={tracks} view={view} now={now} onZoom={setPeriod} />
      <div ref={area} className="flex min-h-0 flex-1 flex-col">
        <div data-zooms className={`shrink-0 border-b select-none ${BESIDE_SCROLL_BAR}`}>
          <Minimap tracks={tracks} view={view} now={now} onChoose={setPeriod} />
          <div className="flex touch-none">
            <output className={`${NAME_COLUMN_CLASSES} truncate ps-3 text-xs/6 text-muted`}>
              {choice === "all" || choice === "slowest"
                ? ""
                : `${rows.length - 1} of ${tracks.byId.size - 1} children`}
            </output>
            <div ref={ruler} className="min-w-0 flex-1">
              <Axis view={view} restarts={restarts} />
            </div>
          </div>
        </div>
        <TimelineGrid rows={rows} tracks={tracks} view={view} now={now} onZoom={setPeriod}>
          <div className={`absolute inset-0 flex ${BESIDE_SCROLL_BAR}`}>
            <span className={NAME_COLUMN_CLASSES} />
            <Backdrop view={view} restarts={restarts} now={bursts.isOpen ? now : null} />
          </div>
        </TimelineGrid>
      </div>
    </>
  );
}

function restartsIn({ byId }: Tracks): number[] {
  const timelineEvents = [...byId.values()].flatMap(({ lane }) => lane.moments);
  return [
    ...new Set(
      timelineEvents
        .filter(({ kind }) => kind === "crash" || kind === "shutdown")
        .map(({ at }) => at),
    ),
  ];
}
