import type { TimelineRow } from "@/lib/client/timeline/rows";
import { NAME_CELL } from "./lane-row";

const PAGE_ROWS = 20;

/** A row by its index, and one of its items or its name. */
export interface Cell {
  row: number;
  item: number;
}

/** Where a key takes the cursor, if it is one that moves it. Between rows it keeps to its time. */
export function cellAfterKey(
  key: string,
  { row, item }: Cell,
  rows: TimelineRow[],
): Cell | undefined {
  const { items } = rows[row]!.track;
  const rowsBy = {
    ArrowUp: -1,
    ArrowDown: 1,
    PageUp: -PAGE_ROWS,
    PageDown: PAGE_ROWS,
    Home: -Infinity,
    End: Infinity,
  }[key];
  if (rowsBy !== undefined) {
    const next = Math.max(0, Math.min(rows.length - 1, row + rowsBy));
    const time = items[item]?.from;
    const nextItems = rows[next]!.track.items;
    if (time === undefined || nextItems.length === 0) return { row: next, item: NAME_CELL };
    return {
      row: next,
      item: Math.max(
        0,
        nextItems.findLastIndex(({ from }) => from <= time),
      ),
    };
  }
  const itemsBy = { ArrowLeft: -1, ArrowRight: 1 }[key];
  return itemsBy === undefined
    ? undefined
    : { row, item: Math.max(NAME_CELL, Math.min(items.length - 1, item + itemsBy)) };
}

/** The cell that an event happened in. Between items it is the row's name. */
export function cellAt(target: EventTarget): Cell | undefined {
  const row = (target as Element).closest<HTMLElement>("[data-row]")?.dataset.row;
  const item = (target as Element).closest<HTMLElement>("[data-item]")?.dataset.item;
  return row === undefined ? undefined : { row: Number(row), item: Number(item ?? NAME_CELL) };
}
