import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { useInspectorAddress } from "@/lib/client/inspector/address";
import { ROW_CHOICES, rowsOf, type RowChoice } from "@/lib/client/timeline/rows";
import { burstsOf, Scale } from "@/lib/client/timeline/scale";
import type { Tracks } from "@/lib/client/timeline/tracks";
import { View } from "@/lib/client/timeline/view";
import { useLive, useLiveSession } from "@/lib/client/use-live";
import { Axis, Backdrop } from "./axis";
import { listenForGestures } from "./gestures";
import { Grid } from "./grid";
import { NAMES } from "./looks";
import { Overview } from "./overview";
import { Toolbar } from "./toolbar";
import { usePeriod } from "./use-period";

/** The rows have a scroll bar. What lies above and behind them keeps room for one, so as to line up. */
const BESIDE_SCROLL_BAR = "overflow-hidden [scrollbar-gutter:stable]";

/** Each render moves every bar, so the clock forces one only after this long with no update. */
const QUIET_MS = 1_500;

export function Waterfall({ tracks }: { tracks: Tracks }): ReactNode {
  const live = useLiveSession();
  const asked = useInspectorAddress().get("rows") ?? "";
  const choice = Object.hasOwn(ROW_CHOICES, asked) ? (asked as RowChoice) : "all";
  // Cards change many times a second. Rows take their names and statuses at the pace of the tracks.
  const rows = useMemo(() => {
    const { session, family } = live.get();
    return rowsOf(session, family.cards, tracks, choice);
  }, [live, tracks, choice]);
  const bursts = useMemo(() => burstsOf(tracks.byId.values()), [tracks]);
  const restarts = useMemo(() => restartsIn(tracks), [tracks]);
  const isMoving = bursts.isOpen && !live.visit?.link.frozenAt;
  const now = useLive((state) =>
    isMoving && state.now > tracks.at + QUIET_MS ? state.now : tracks.at,
  );
  const scale = useMemo(() => new Scale(bursts, now), [bursts, now]);

  const area = useRef<HTMLDivElement>(null);
  const ruler = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [period, setPeriod] = usePeriod();
  const view = useMemo(() => new View(scale, period, width), [scale, period, width]);

  // Several gestures can come before the next drawing, and each builds on the one before.
  const zoom = useEffectEvent((factor: number, clientX: number) => {
    const x = clientX - ruler.current!.getBoundingClientRect().left;
    setPeriod((before) => new View(scale, before, width).zoomed(factor, Math.max(0, x)));
  });
  const pan = useEffectEvent((px: number) =>
    setPeriod((before) => new View(scale, before, width).panned(px)),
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
      <Toolbar tracks={tracks} view={view} now={now} onZoom={setPeriod} />
      <div ref={area} className="flex min-h-0 flex-1 flex-col">
        <div data-zooms className={`shrink-0 border-b select-none ${BESIDE_SCROLL_BAR}`}>
          <Overview tracks={tracks} view={view} now={now} onChoose={setPeriod} />
          <div className="flex touch-none">
            <output className={`${NAMES} truncate ps-3 text-xs/6 text-muted`}>
              {choice === "all" || choice === "slowest"
                ? ""
                : `${rows.length - 1} of ${tracks.byId.size - 1} children`}
            </output>
            <div ref={ruler} className="min-w-0 flex-1">
              <Axis view={view} restarts={restarts} />
            </div>
          </div>
        </div>
        <Grid rows={rows} tracks={tracks} view={view} now={now} onZoom={setPeriod}>
          <div className={`absolute inset-0 flex ${BESIDE_SCROLL_BAR}`}>
            <span className={NAMES} />
            <Backdrop view={view} restarts={restarts} now={bursts.isOpen ? now : null} />
          </div>
        </Grid>
      </div>
    </>
  );
}

function restartsIn({ byId }: Tracks): number[] {
  const moments = [...byId.values()].flatMap(({ lane }) => lane.moments);
  return [
    ...new Set(
      moments.filter(({ kind }) => kind === "crash" || kind === "shutdown").map(({ at }) => at),
    ),
  ];
}
