import { ArrowDown, ArrowUp } from "lucide-react";
import {
  type KeyboardEvent,
  memo,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
} from "react";
import { ThreadCount } from "@/components/comments/thread-count";
import { StatusIcon } from "@/components/ui/status";
import { useIsTouch } from "@/components/ui/use-is-touch";
import { navigateInspector } from "@/lib/client/inspector/location";
import type { Card } from "@/lib/domain/session";
import { firstChars } from "@/lib/util/text";
import { useVirtualRows } from "./use-virtual-rows";

const ROW_PX = 32;
/** A button for a finger, and its cell's border. */
const TOUCH_ROW_PX = 45;
const MAX_COLUMN_PX = 320;
const MAX_CHILD_COLUMN_PX = 280;
const SCROLLING_KEYS = ["PageUp", "PageDown", "Home", "End", "ArrowUp", "ArrowDown"];

export const MAX_DRAWN_COLUMNS = 42;
const MAX_DRAWN_CHARS = 600;

export interface TableColumn<Row> {
  id: string;
  name: string;
  /** In pixels. Columns grow in proportion where there is room, unless one `fills` it. */
  width: number;
  fills?: boolean;
  /** A table that is too wide opens at these columns. */
  startsInView?: boolean;
  alignsEnd?: boolean;
  /** For its heading and its cells. */
  className?: string;
  draw: (row: Row) => ReactNode;
}

interface Props<Row> {
  label: string;
  /** The first names the row, and stays in view. */
  columns: TableColumn<Row>[];
  rows: Row[];
  keyOf: (row: Row) => string;
  /** Given if `rows` are only those from `offset` on. `onScroll` is told the first in view. */
  page?: { offset: number; total: number; startsAt: number; onScroll: (index: number) => void };
  /** `by` is a column's id, after a minus if it descends. */
  sort?: { by: string | null; onChange: (by: string | null) => void };
}

/** About what a cell needs for this many characters. */
export function columnWidthFor(chars: number): number {
  return Math.min(MAX_COLUMN_PX, 26 + 7 * chars);
}

/** It stays in view as the table scrolls, so it may take no more than half of a phone. */
export function childColumnWidth(cards: Iterable<Card>): number {
  const longest = [...cards].reduce((most, { label }) => Math.max(most, label.length), 8);
  return Math.min(columnWidthFor(longest + 2), MAX_CHILD_COLUMN_PX, innerWidth / 2);
}

/** A table of any length, of which only the rows in view are drawn. */
export function Table<Row>({ label, columns, rows, keyOf, page, sort }: Props<Row>): ReactNode {
  const { offset = 0, total = rows.length, startsAt = 0, onScroll } = page ?? {};
  const frame = useRef<HTMLElement>(null);
  const rowPx = useIsTouch() ? TOUCH_ROW_PX : ROW_PX;
  const list = useVirtualRows(frame, total, rowPx, undefined, startsAt);
  const drawn = list.getVirtualItems();
  const first = list.range?.startIndex ?? startsAt;
  useEffect(() => onScroll?.(first), [onScroll, first]);
  const reveal = useEffectEvent(() => {
    if (frame.current) frame.current.scrollLeft = firstScrollOf(columns, frame.current.clientWidth);
  });
  useLayoutEffect(() => reveal(), []);

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- It scrolls by keyboard.
    <section
      ref={frame}
      tabIndex={-1}
      onKeyDown={holdFocus}
      aria-label={label}
      className="min-h-0 flex-1 scroll-pt-8 overflow-auto -outline-offset-2 contain-strict"
    >
      <table
        aria-rowcount={total + 1}
        style={{ minWidth: widthOf(columns) }}
        className="w-full table-fixed border-separate border-spacing-0 text-xs tabular-nums"
      >
        <thead className="sticky top-0 z-1">
          <tr aria-rowindex={1}>
            {columns.map((column) => (
              <Heading key={column.id} {...column} sort={sort} className={classesOf(column)} />
            ))}
          </tr>
        </thead>
        <tbody>
          <tr aria-hidden style={{ height: drawn[0]?.start ?? 0 }} />
          {drawn.map(({ index }) => {
            const row = rows[index - offset];
            if (row !== undefined)
              return <TableRow key={keyOf(row)} row={row} index={index} columns={columns} />;
            return (
              <tr key={`loading ${index}`} aria-hidden style={{ height: rowPx }}>
                <td aria-hidden colSpan={columns.length} className="border-b" />
              </tr>
            );
          })}
          <tr aria-hidden style={{ height: list.getTotalSize() - (drawn.at(-1)?.end ?? 0) }} />
        </tbody>
      </table>
    </section>
  );
}

function widthOf(columns: TableColumn<never>[]): number {
  return columns.reduce((sum, { width }) => sum + width, 0);
}

/** It passes whole columns until those that start in view fit, but keeps one before them if it can. */
function firstScrollOf(columns: TableColumn<never>[], room: number): number {
  const first = columns.findIndex((one) => one.startsInView);
  const last = columns.findLastIndex((one) => one.startsInView);
  const fits = (from: number, to: number): boolean =>
    widthOf(columns.slice(0, 1)) + widthOf(columns.slice(from, to + 1)) <= room;
  let from = 1;
  while (from < first && !fits(from, from === first - 1 ? first : last)) from++;
  return widthOf(columns.slice(1, from));
}

/** A row that scrolls out of view is removed, and would take the focus with it. */
function holdFocus({ key, currentTarget }: KeyboardEvent<HTMLElement>): void {
  if (SCROLLING_KEYS.includes(key)) currentTarget.focus();
}

function classesOf({ alignsEnd, className = "" }: TableColumn<never>): string {
  return `h-8 truncate border-b bg-canvas px-3 touch:h-11.25 touch:py-0 first:sticky first:start-0 ${alignsEnd ? "text-end" : "text-start"} ${className}`;
}

interface RowProps<Row> extends Pick<Props<Row>, "columns"> {
  row: Row;
  index: number;
}

function PlainRow<Row>({ row, index, columns }: RowProps<Row>): ReactNode {
  return (
    <tr aria-rowindex={index + 2} className="hover:*:bg-panel">
      {columns.map((column, at) => {
        const Cell = at === 0 ? "th" : "td";
        return (
          <Cell key={column.id} scope={at === 0 ? "row" : undefined} className={classesOf(column)}>
            {column.draw(row)}
          </Cell>
        );
      })}
    </tr>
  );
}

/** Scrolling then draws only the rows that come into view. */
const TableRow = memo(PlainRow) as typeof PlainRow;

/** What is cut off shows under the pointer. */
export function CellText({ text }: { text: string }): ReactNode {
  const drawn = firstChars(text, MAX_DRAWN_CHARS);
  return <bdi title={drawn}>{drawn}</bdi>;
}

interface HeadingProps
  extends Pick<TableColumn<never>, "id" | "name" | "width" | "fills">, Pick<Props<never>, "sort"> {
  className: string;
}

function Heading({ id, name, width, fills, sort, className }: HeadingProps): ReactNode {
  const order = sort?.by === id ? "ascending" : sort?.by === `-${id}` ? "descending" : undefined;
  const next = { none: id, ascending: `-${id}`, descending: null }[order ?? "none"];
  const Arrow = order === "ascending" ? ArrowUp : ArrowDown;
  return (
    <th
      scope="col"
      aria-sort={order}
      title={name}
      style={fills ? undefined : { width }}
      className={`font-medium text-muted ${className}`}
    >
      {sort ? (
        <button
          type="button"
          onClick={() => sort.onChange(next)}
          className={`inline-flex h-6 max-w-full items-center gap-1 rounded align-middle hover:text-ink ${order ? "text-ink" : ""}`}
        >
          <span className="truncate">{name || "(no name)"}</span>
          {order && <Arrow className="size-3" />}
        </button>
      ) : (
        name
      )}
    </th>
  );
}

/** Names a row's child, and leads to it in the tree. */
export function ChildCell({
  card,
  status = card.status,
  children,
}: {
  card: Card;
  status?: Card["status"];
  children?: ReactNode;
}): ReactNode {
  return (
    <button
      type="button"
      title={card.label}
      onClick={() => navigateInspector({ inspect: "tree", child: card.id })}
      className="group flex h-6 max-w-full items-center gap-2 rounded font-medium normal-nums"
    >
      <StatusIcon status={status} className="size-3.5" />
      <span dir="auto" className="truncate group-hover:underline">
        {card.label}
      </span>
      <ThreadCount sessionIds={[card.id]} />
      {children}
    </button>
  );
}
