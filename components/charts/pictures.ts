import { sanitizeMarkup } from "@/components/ui/rich/sanitize-markup";
import { type Canvas, PAPER } from "@/lib/charts/theme";
import { fetchChart, type LocatedChart } from "@/lib/client/charts/chart-files";
import { drawInThread } from "@/lib/client/charts/chart-thread";
import type { DrawnChart } from "@/lib/client/charts/chart.worker";
import { SVG_TYPE } from "@/lib/client/downloads/png";

export interface Picture extends Omit<DrawnChart, "svg"> {
  svg: Element;
  width: number;
  height: number;
}

export async function drawPicture(
  chart: LocatedChart,
  canvas: Canvas,
  signal?: AbortSignal,
): Promise<Picture> {
  const drawn = await drawInThread(await fetchChart(chart), canvas, signal);
  const svg = sanitizeMarkup(drawn.svg, "class");
  // The sanitizer lets no drawing choose its roles, and a label needs one.
  for (const part of svg.querySelectorAll("[aria-label]"))
    part.setAttribute("role", "graphics-symbol");
  const sizeOf = (side: string): number => Number(svg.getAttribute(side));
  return { ...drawn, svg, width: sizeOf("width"), height: sizeOf("height") };
}

export async function svgFileOf(chart: LocatedChart): Promise<Blob> {
  const { svg } = await drawPicture(chart, PAPER);
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: SVG_TYPE });
}
