/** What one bar, point or slice stands for. Lengths are the drawing's own pixels. */
export interface Tooltip {
  lines: { name: string; value: string }[];
  box: { x: number; y: number; width: number; height: number };
  /** `angle` is its middle, clockwise from the top, and it reaches `spread` to either side. */
  slice?: Record<"x" | "y" | "angle" | "spread" | "innerRadius" | "outerRadius", number>;
}

/** A finger seldom hits a point of a line. */
const REACH_PX = 40;

/** The place in the list of the nearest, and of several that are as near, the one drawn on top. */
export function tooltipAt(tooltips: Tooltip[], x: number, y: number): number | undefined {
  let [found, least]: [number | undefined, number] = [undefined, REACH_PX];
  for (const [at, tooltip] of tooltips.entries()) {
    const distance = distanceTo(tooltip, x, y);
    if (distance <= least) [found, least] = [at, distance];
  }
  return found;
}

function distanceTo({ box, slice }: Tooltip, x: number, y: number): number {
  if (!slice) {
    return Math.hypot(gap(x, box.x, box.x + box.width), gap(y, box.y, box.y + box.height));
  }
  const [right, up] = [x - slice.x, slice.y - y];
  const isWithin = Math.cos(Math.atan2(right, up) - slice.angle) >= Math.cos(slice.spread);
  return isWithin ? gap(Math.hypot(right, up), slice.innerRadius, slice.outerRadius) : Infinity;
}

function gap(at: number, from: number, to: number): number {
  return Math.max(from - at, 0, at - to);
}
