import { useEffect, useState } from "react";
import type { Canvas } from "@/lib/charts/theme";
import type { LocatedChart } from "@/lib/client/charts/chart-files";
import { holdsStill, remember, StandIns } from "@/lib/client/charts/stand-ins";
import { drawPicture, type Picture } from "./pictures";

/** A window that is being resized asks for many sizes. */
const REDRAW_DELAY_MS = 150;

/** By what they were drawn from, so that a chart that scrolls back into view is there at once. */
const pictures = new Map<string, Picture>();
const standIns = new StandIns<Picture>();

/** Nothing until the first picture has been drawn. */
export function usePicture(
  chart: LocatedChart,
  canvas: Canvas | undefined,
): Picture | Error | undefined {
  const key = JSON.stringify([chart, canvas]);
  const [drawn, setDrawn] = useState<{ key: string; outcome: Picture | Error }>();
  const known = drawn?.key === key ? drawn.outcome : pictures.get(key);
  const isKnown = known !== undefined;
  useEffect(() => {
    const [wanted, size] = JSON.parse(key) as [LocatedChart, Canvas | null];
    if (isKnown || !size) return;
    const leaving = new AbortController();
    const keep = (outcome: Picture | Error): void => {
      if (leaving.signal.aborted) return;
      setDrawn({ key, outcome });
      if (outcome instanceof Error) return;
      standIns.set(wanted, outcome);
      if (holdsStill(wanted)) remember(pictures, key, outcome);
    };
    const draw = (): void => void drawPicture(wanted, size, leaving.signal).then(keep, keep);
    const timer = setTimeout(draw, standIns.get(wanted) ? REDRAW_DELAY_MS : 0);
    return () => {
      clearTimeout(timer);
      leaving.abort();
    };
  }, [key, isKnown]);
  return known ?? standIns.get(chart);
}
