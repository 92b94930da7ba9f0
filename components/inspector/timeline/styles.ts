import { useIsTouch } from "@/components/ui/use-is-touch";
import type { SpanKind } from "@/lib/client/timeline/spans";

export function useRowPx(): number {
  return useIsTouch() ? 44 : 24;
}

/** The column of names. The axis and the rows' backdrop begin where it ends. */
export const NAME_COLUMN_CLASSES = "w-32 shrink-0 @lg:w-56 @xl:w-70";

const BAR = "h-4 rounded-[3px]";
const STRIPES =
  "bg-canvas bg-[linear-gradient(135deg,currentColor_12.5%,transparent_0_50%,currentColor_0_62.5%,transparent_0)] bg-size-[8px_8px]";
const GRID =
  "bg-[repeating-linear-gradient(45deg,currentColor_0_1px,transparent_1px_4px),repeating-linear-gradient(135deg,currentColor_0_1px,transparent_1px_4px)]";
const DOTS = "h-0.75 bg-[repeating-linear-gradient(90deg,currentColor_0_2px,transparent_2px_5px)]";
const DASHES =
  "h-0.75 bg-[repeating-linear-gradient(90deg,currentColor_0_7px,transparent_7px_10px)]";
const UPRIGHTS =
  "h-2.5 bg-[repeating-linear-gradient(90deg,currentColor_0_1px,transparent_1px_4px)]";

/** Each kind has a fill or an outline of its own, so that none depends on colour alone. */
export const SPAN_CLASSES: Record<SpanKind, string> = {
  model: `${BAR} bg-accent text-canvas`,
  tools: `${BAR} bg-[color-mix(in_srgb,var(--color-good)_14%,var(--color-canvas))] text-ink inset-ring inset-ring-good`,
  working: "h-2 rounded-full bg-soft",
  summary: `${BAR} border-4 border-double border-accent bg-canvas`,
  queued: `${DOTS} text-muted/70`,
  person: `${BAR} ${STRIPES} text-warn`,
  deferred: "h-1.5 rounded-full border border-accent bg-canvas",
  paused: `${DASHES} text-warn`,
  outage: `${BAR} ${STRIPES} text-bad inset-ring inset-ring-bad`,
  held: `${UPRIGHTS} text-bad`,
  failed: `${BAR} ${GRID} text-bad inset-ring inset-ring-bad`,
  stopped: `${BAR} border border-dotted border-soft bg-canvas`,
  unknown: `${BAR} border border-dashed border-bad bg-canvas`,
};
