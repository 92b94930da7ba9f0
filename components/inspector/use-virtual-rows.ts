import { defaultRangeExtractor, useVirtualizer, type Virtualizer } from "@tanstack/react-virtual";
import { type RefObject, useCallback } from "react";

const OVERSCAN_ROWS = 8;

/** Which rows of one height to draw in a scrolling frame. Row `kept` is drawn wherever it is. */
export function useVirtualRows(
  frame: RefObject<HTMLElement | null>,
  count: number,
  rowPx: number,
  kept?: number,
  startsAt = 0,
): Virtualizer<HTMLElement, Element> {
  // oxlint-disable-next-line react/incompatible-library -- React Compiler is not in use
  return useVirtualizer({
    count,
    getScrollElement: () => frame.current,
    estimateSize: () => rowPx,
    // Sizes are remembered by key.
    getItemKey: useCallback((index: number) => `${rowPx} ${index}`, [rowPx]),
    initialOffset: startsAt * rowPx,
    overscan: OVERSCAN_ROWS,
    rangeExtractor(range) {
      const near = defaultRangeExtractor(range);
      return kept === undefined || near.includes(kept)
        ? near
        : [...near, kept].toSorted((a, b) => a - b);
    },
  });
}
