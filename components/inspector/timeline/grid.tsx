/* oxlint-disable jsx-a11y/prefer-tag-over-role -- rows and cells are placed by time, which a table cannot do */
import { ArrowRight } from "lucide-react";
import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useEffect,
  useId,
  useMemo,
  useRef,
  useState,
} from "react";
import { Button } from "@/components/ui/button";
import { navigateInspector, useInspectorLocation } from "@/lib/client/inspector/location";
import { useLiveSession } from "@/lib/client/live/use-live";
import {
  describeItem,
  describeTrack,
  type TimelineDescription,
} from "@/lib/client/timeline/descriptions";
import type { TimelineRow } from "@/lib/client/timeline/rows";
import type { Period } from "@/lib/client/timeline/time-scale";
import { isMarker, type Tracks } from "@/lib/client/timeline/tracks";
import type { TimelineViewport } from "@/lib/client/timeline/viewport";
import { URL_DEBOUNCE_MS } from "../controls";
import { useVirtualRows } from "../use-virtual-rows";
import { CellDetails } from "./cell-details";
import { cellAfterKey, cellAt, type Cell } from "./cursor";
import { DeliveryLines } from "./delivery-lines";
import { CURSOR_ID, LaneRow, NAME_CELL } from "./lane-row";
import { useRowPx } from "./styles";
import { ZOOM_STEP } from "./toolbar";

const KEYBOARD_HELP =
  "Arrows move between rows and along one. Enter opens. Plus and minus zoom, 0 shows the whole time, and Shift with an arrow pans.";
const TOOLTIP_PX = 288;

interface Props {
  rows: TimelineRow[];
  tracks: Tracks;
  view: TimelineViewport;
  now: number;
  onZoom: (period: Period | null) => void;
  /** Drawn behind the rows. */
  children: ReactNode;
}

/** The rows, with one cursor for the pointer and the keys, and beneath them what it is on. */
export function TimelineGrid({ rows, tracks, view, now, onZoom, children }: Props): ReactNode {
  const { visit } = useLiveSession();
  const { childId } = useInspectorLocation();
  const keysId = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [chosen, setChosen] = useState({ id: childId, item: NAME_CELL });
  const [hover, setHover] = useState<Cell & { x: number; y: number }>();
  const indexOf = useMemo(() => new Map(rows.map(({ id }, index) => [id, index])), [rows]);
  const chosenRow = indexOf.get(chosen.id ?? "");
  const isThere = chosenRow !== undefined && chosen.item < rows[chosenRow]!.track.items.length;
  const cursor: Cell = { row: chosenRow ?? 0, item: isThere ? chosen.item : NAME_CELL };
  const rowPx = useRowPx();
  const list = useVirtualRows(scroller, rows.length, rowPx, cursor.row);
  const inSight = list.getVirtualIndexes().filter((index) => index > 0 && index < rows.length);
  const shown = [0, ...inSight];

  // Not whenever its index changes, or rows that arrive would pull the view back to the cursor.
  const isDrawn = inSight.length > 0;
  useEffect(() => {
    if (!isDrawn || chosen.id === null) return;
    const row = scroller.current!.querySelector('[aria-selected="true"]:not([data-row="0"])');
    row?.scrollIntoView({ block: "nearest" });
  }, [chosen, isDrawn]);

  // A held key moves faster than the address may change.
  const cursorChild = cursor.row === 0 ? null : rows[cursor.row]!.id;
  useEffect(() => {
    if (chosenRow === undefined) return undefined;
    const timer = setTimeout(
      () => navigateInspector({ child: cursorChild }, "replace"),
      URL_DEBOUNCE_MS,
    );
    return () => clearTimeout(timer);
  }, [cursorChild, chosenRow]);

  function moveTo({ row, item }: Cell): void {
    const { id, track } = rows[row]!;
    setChosen({ id, item });
    if (track.items[item]) onZoom(view.showing(track.items[item].from));
  }

  function wordsFor({ row, item }: Cell): TimelineDescription {
    const { label, track, parentId } = rows[row]!;
    if (!track.items[item]) return describeTrack(label, track, now);
    const words = describeItem(track.items[item], tracks.byId.get(parentId ?? ""), now);
    return { ...words, title: `${words.title} · ${label}` };
  }

  /** Where a cell leads: a model call to its request, an ending to its reader, a name to its child. */
  function actionOf(cell: Cell): { name: string; run: () => void } | undefined {
    const { id, parentId, track } = rows[cell.row]!;
    const item = track.items[cell.item];
    const child = parentId === null ? null : id;
    if (item && !isMarker(item) && item.stepId && !visit) {
      const move = { inspect: "model", child, step: item.stepId } as const;
      return { name: "What the model saw", run: () => navigateInspector(move) };
    }
    const parentRow = indexOf.get(parentId ?? "");
    if (item?.kind === "ending" && parentRow !== undefined) {
      const { items, noticeReaders } = rows[parentRow]!.track;
      const reader = items.indexOf(noticeReaders.get(item.run.id)!);
      if (reader >= 0)
        return { name: "Step that read it", run: () => moveTo({ row: parentRow, item: reader }) };
    }
    return child === null
      ? undefined
      : { name: "Transcript", run: () => navigateInspector({ inspect: "tree", child }) };
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey) return;
    const at = rows[cursor.row]!.track.items[cursor.item]?.from;
    const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, "0": 0 }[key];
    const side = shiftKey ? { ArrowLeft: -1, ArrowRight: 1 }[key] : undefined;
    const next = cellAfterKey(key, cursor, rows);
    if (factor !== undefined) onZoom(view.zoomed(factor, at && view.xOf(at)));
    else if (side) onZoom(view.panned((side * view.width) / 4));
    else if (next) moveTo(next);
    else if (key === "Enter") actionOf(cursor)?.run();
    else return;
    event.preventDefault();
  }

  function onClick({ target }: { target: EventTarget }): void {
    const cell = cellAt(target);
    if (!cell) return;
    setChosen({ id: rows[cell.row]!.id, item: cell.item });
    const item = rows[cell.row]!.track.items[cell.item];
    if (item && !isMarker(item) && item.stepId && !visit) actionOf(cell)!.run();
  }

  function onPointerMove({
    target,
    currentTarget,
    pointerType,
    buttons,
    clientX,
    clientY,
  }: PointerEvent): void {
    const cell = pointerType === "mouse" && buttons === 0 ? cellAt(target) : undefined;
    if (!cell || cell.item === NAME_CELL) return setHover(undefined);
    const { left, top, width } = currentTarget.getBoundingClientRect();
    setHover({
      ...cell,
      x: Math.max(0, Math.min(clientX - left, width - TOOLTIP_PX - 8)),
      y: clientY - top + 16,
    });
  }

  const action = actionOf(cursor);
  return (
    <>
      <div className="relative min-h-0 flex-1">
        {children}
        <p id={keysId} hidden>
          {KEYBOARD_HELP}
        </p>
        <div
          ref={scroller}
          role="grid"
          tabIndex={0}
          aria-label="Timeline"
          aria-describedby={keysId}
          aria-rowcount={rows.length}
          aria-activedescendant={CURSOR_ID}
          onKeyDown={onKeyDown}
          onClick={onClick}
          onPointerMove={onPointerMove}
          onPointerLeave={() => setHover(undefined)}
          onScroll={() => setHover(undefined)}
          className="group absolute inset-0 touch-pan-y scroll-pt-6 overflow-x-hidden overflow-y-scroll outline-none select-none"
        >
          <div role="rowgroup" className="relative" style={{ height: rows.length * rowPx + rowPx }}>
            <DeliveryLines
              rows={rows}
              shown={shown}
              indexOf={indexOf}
              cursorRow={cursor.row}
              view={view}
            />
            {shown.map((index) => (
              <LaneRow
                key={rows[index]!.id}
                row={rows[index]!}
                index={index}
                parent={tracks.byId.get(rows[index]!.parentId ?? "")}
                view={view}
                now={now}
                cursor={index === cursor.row ? cursor.item : undefined}
              />
            ))}
          </div>
        </div>
        {hover && hover.row < rows.length && (
          <div
            aria-hidden
            style={{ left: hover.x, top: hover.y, maxWidth: TOOLTIP_PX }}
            className="pointer-events-none absolute z-3 rounded-lg border bg-raised px-2.5 py-1.5 shadow-float **:line-clamp-none"
          >
            <CellDetails words={wordsFor(hover)} />
          </div>
        )}
      </div>
      <div className="flex h-16 shrink-0 items-center gap-3 border-t px-3">
        <CellDetails words={wordsFor(cursor)} />
        {action && (
          <Button size="small" onClick={action.run}>
            {action.name}
            <ArrowRight />
          </Button>
        )}
      </div>
    </>
  );
}
