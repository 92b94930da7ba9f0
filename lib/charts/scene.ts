import type { Bounds } from "vega";
import { isJsonObject, type Json } from "@/lib/util/json";
import { firstChars } from "@/lib/util/text";
import type { Tooltip } from "./tooltips";

// Reads Vega's scenegraph: https://vega.github.io/vega/docs/api/view/#view_scenegraph

export interface Mark {
  marktype: string;
  role: string;
  items: Item[];
}

interface Item {
  bounds: Bounds;
  x?: number;
  y?: number;
  /** A group's marks. */
  items?: Mark[];
  tooltip?: Json;
  opacity?: number;
  angle?: number;
  defined?: boolean;
  startAngle?: number;
  endAngle?: number;
  innerRadius?: number;
  outerRadius?: number;
}

/** A mark, and where the origin of its items lies in the drawing. */
export interface PlacedMark {
  mark: Mark;
  x: number;
  y: number;
}

/** All the items of such a mark are one shape. */
const PATHS = ["line", "area", "trail"];
const MAX_TOOLTIPS = 10_000;
const MAX_TOOLTIP_LINES = 12;
const MAX_TOOLTIP_CHARS = 200;
const LABEL_GAP_PX = 4;
/** Slanted labels need this much room each. */
const SLANTED_STEP_PX = 16;

export function* marksIn(mark: Mark, x: number, y: number): Generator<PlacedMark> {
  yield { mark, x, y };
  if (mark.marktype !== "group") return;
  for (const group of mark.items) {
    for (const inner of group.items ?? [])
      yield* marksIn(inner, x + (group.x ?? 0), y + (group.y ?? 0));
  }
}

export function countShapes(marks: PlacedMark[]): number {
  const shapesOf = ({ marktype, items }: Mark): number =>
    PATHS.includes(marktype) ? 1 : items.length;
  return marks.reduce((sum, { mark }) => sum + shapesOf(mark), 0);
}

/** Whether it shows any data, besides its axes and legends. */
export function showsData(marks: PlacedMark[]): boolean {
  return marks.some(
    ({ mark }) => mark.role === "mark" && mark.items.some(({ defined }) => defined !== false),
  );
}

/** How far the level labels of a horizontal axis must turn, so that none runs into the next. */
export function labelAngleFor(marks: PlacedMark[]): number {
  let angle = 0;
  for (const { mark } of marks) {
    if (mark.role !== "axis-label") continue;
    const labels = mark.items.filter((label) => label.opacity !== 0 && !label.angle);
    for (const [at, { bounds, x = 0, y }] of labels.entries()) {
      const next = labels[at + 1];
      const step = (next?.x ?? 0) - x;
      if (!next || next.y !== y || step <= 0 || bounds.x2 + LABEL_GAP_PX <= next.bounds.x1)
        continue;
      angle = Math.min(angle, step < SLANTED_STEP_PX ? -90 : -45);
    }
  }
  return angle;
}

/** Of a line with more points than any pointer could tell apart, they are evenly spread. */
export function tooltipsOf(marks: PlacedMark[]): Tooltip[] {
  const items = marks.flatMap((placed) =>
    placed.mark.items
      .filter(({ tooltip, defined }) => tooltip && defined !== false)
      .map((item) => ({ item, placed })),
  );
  const every = Math.ceil(items.length / MAX_TOOLTIPS);
  return items
    .filter((_, at) => at % every === 0)
    .map(({ item, placed }) => tooltipOf(item, placed));
}

function tooltipOf(item: Item, { mark, ...origin }: PlacedMark): Tooltip {
  const { tooltip = null, bounds } = item;
  const lines = (isJsonObject(tooltip) ? Object.entries(tooltip) : [["", tooltip] as const])
    .slice(0, MAX_TOOLTIP_LINES)
    .map(([name, value]) => ({ name: shortText(name), value: shortText(value) }));
  const [x, y] = [origin.x + (item.x ?? 0), origin.y + (item.y ?? 0)];
  if (PATHS.includes(mark.marktype)) return { lines, box: { x, y, width: 0, height: 0 } };
  if (mark.marktype === "arc") {
    const { startAngle = 0, endAngle = 0, innerRadius = 0, outerRadius = 0 } = item;
    const [angle, radius] = [(startAngle + endAngle) / 2, (innerRadius + outerRadius) / 2];
    const middle = { x: x + radius * Math.sin(angle), y: y - radius * Math.cos(angle) };
    const slice = { x, y, angle, spread: Math.abs(endAngle - angle), innerRadius, outerRadius };
    return { lines, box: { ...middle, width: 0, height: 0 }, slice };
  }
  const size = { width: bounds.width(), height: bounds.height() };
  return { lines, box: { x: origin.x + bounds.x1, y: origin.y + bounds.y1, ...size } };
}

function shortText(value: Json | undefined): string {
  const text = typeof value === "string" ? value : JSON.stringify(value ?? null);
  return firstChars(text, MAX_TOOLTIP_CHARS);
}
