import type { ReactNode } from "react";
import type { TimelineRow } from "@/lib/client/timeline/rows";
import type { TimelineViewport } from "@/lib/client/timeline/viewport";
import { NAME_COLUMN_CLASSES, useRowPx } from "./styles";

/** The line leaves from the middle of an ending's mark, and meets its step just inside the bar. */
const MARK_PX = 6;
const INSET_PX = 2;

interface Props {
  rows: TimelineRow[];
  /** The indexes of the rows in sight, in order. */
  shown: number[];
  indexOf: ReadonlyMap<string, number>;
  cursorRow: number;
  view: TimelineViewport;
}

/** Draws a line from the end of each child's run to the parent's step that read the result. */
export function DeliveryLines({ rows, shown, indexOf, cursorRow, view }: Props): ReactNode {
  const rowPx = useRowPx();
  function pathOf(index: number): string {
    const { parentId, track } = rows[index]!;
    const parentIndex = indexOf.get(parentId ?? "");
    if (parentIndex === undefined) return "";
    const { noticeReaders } = rows[parentIndex]!.track;
    const [y, parentY] = [index, parentIndex].map((at) => (at + 0.5) * rowPx);
    const lines = track.lane.runs.map(({ id, settledAt }) => {
      const reader = noticeReaders.get(id);
      if (!reader || settledAt === null) return "";
      const within = (x: number): number =>
        Math.round(Math.max(-9, Math.min(view.width + 9, x))) + 0.5;
      const end = within(view.xOf(reader.from) + INSET_PX);
      return `M${Math.min(end, within(view.xOf(settledAt) + MARK_PX))} ${y! + 0.5}H${end}V${parentY}`;
    });
    return lines.join("");
  }

  const isLit = (index: number): boolean =>
    cursorRow > 0 && (index === cursorRow || rows[index]!.parentId === rows[cursorRow]!.id);
  return (
    <div aria-hidden className="pointer-events-none absolute inset-0 flex">
      <span className={NAME_COLUMN_CLASSES} />
      <svg className="h-full min-w-0 flex-1 fill-none" shapeRendering="crispEdges">
        <path
          data-testid="read-lines"
          d={shown.map(pathOf).join("")}
          className="stroke-muted"
          opacity={0.45}
        />
        <path d={shown.filter(isLit).map(pathOf).join("")} className="stroke-ink" />
      </svg>
    </div>
  );
}
