import { useEffect, useState } from "react";
import type { Canvas } from "@/lib/charts/theme";
import type { LocatedChart } from "@/lib/client/charts/chart-files";
import { drawPicture, type Picture } from "./pictures";

const MAX_CACHED = 20;
/** A window that is being resized asks for many sizes. */
const REDRAW_DELAY_MS = 150;

/** By what they were drawn from, so that a chart that scrolls back into view is there at once. */
const pictures = new Map<string, Picture>();
/** By source: the last picture, which stands in while another size, theme or snapshot is drawn. */
const standIns = new Map<string, Picture>();

function remember(cache: Map<string, Picture>, key: string, picture: Picture): void {
  cache.set(key, picture);
  for (const oldest of [...cache.keys()].slice(0, -MAX_CACHED)) cache.delete(oldest);
}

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
      remember(standIns, wanted.source, outcome);
      // A file with no digest can change.
      if (wanted.files.every(([, file]) => file.digest)) remember(pictures, key, outcome);
    };
    const draw = (): void => void drawPicture(wanted, size, leaving.signal).then(keep, keep);
    const timer = setTimeout(draw, standIns.has(wanted.source) ? REDRAW_DELAY_MS : 0);
    return () => {
      clearTimeout(timer);
      leaving.abort();
    };
  }, [key, isKnown]);
  return known ?? standIns.get(chart.source);
}
