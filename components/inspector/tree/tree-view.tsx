import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  type RefObject,
  useLayoutEffect,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
} from "react";
import { navigateInspector } from "@/lib/client/inspector/location";
import type { TreeRow } from "@/lib/client/inspector/tree-rows";
import { URL_DEBOUNCE_MS } from "../controls";
import { useVirtualRows } from "../use-virtual-rows";
import { TreeItem } from "./tree-item";

export const TREE_ID = "inspector-tree";
const ONE_LINE_PX = 32;
const TWO_LINES_PX = 44;
/** Below this width a row takes two lines. */
const NARROW_PX = 540;
const PAGE_ROWS = 10;

interface Props {
  rows: TreeRow[];
  selectedId: string | undefined;
  onExpand: (id: string, isExpanded: boolean) => void;
}

const select = (child: string, how?: "replace"): void =>
  navigateInspector({ child, at: null }, how);
const elementIdOf = (id: string): string => `${TREE_ID}-${id}`;

/** The focus stays on the tree, and a cursor moves: rows come and go as their children change. */
export function TreeView({ rows, selectedId, onExpand }: Props): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const following = useRef<ReturnType<typeof setTimeout>>(undefined);
  const [cursorId, setCursorId] = useState(selectedId);
  // Back or a jump can select a child too, and the cursor goes there.
  const [lastSelectedId, setLastSelectedId] = useState(selectedId);
  if (selectedId !== lastSelectedId) {
    setLastSelectedId(selectedId);
    setCursorId(selectedId ?? cursorId);
  }
  const indexOf = (id: string | undefined): number => rows.findIndex(({ card }) => card.id === id);
  const cursor = Math.max(0, indexOf(cursorId));
  const isNarrow = useIsNarrow(frame);
  const rowPx = isNarrow ? TWO_LINES_PX : ONE_LINE_PX;
  const list = useVirtualRows(frame, rows.length, rowPx, cursor);

  function moveTo(index: number): void {
    setCursorId(rows[index]!.card.id);
    list.scrollToIndex(index);
  }

  // Rows move when their height changes.
  const reveal = useEffectEvent(() => {
    const index = indexOf(cursorId);
    if (index >= 0) list.scrollToIndex(index);
  });
  useEffect(() => reveal(), [selectedId, rowPx]);
  useEffect(() => () => clearTimeout(following.current), []);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { card, isExpanded } = rows[cursor]!;
    const step = (index: number): void => {
      const to = Math.min(rows.length - 1, Math.max(0, index));
      moveTo(to);
      // An open transcript follows the cursor, but opens no stream for each row that is passed.
      clearTimeout(following.current);
      if (selectedId)
        following.current = setTimeout(select, URL_DEBOUNCE_MS, rows[to]!.card.id, "replace");
    };
    const parent = indexOf(card.parentId);
    const keys: Record<string, () => unknown> = {
      ArrowDown: () => step(cursor + 1),
      ArrowUp: () => step(cursor - 1),
      PageDown: () => step(cursor + PAGE_ROWS),
      PageUp: () => step(cursor - PAGE_ROWS),
      Home: () => step(0),
      End: () => step(rows.length - 1),
      ArrowRight: () => (isExpanded ? step(cursor + 1) : onExpand(card.id, true)),
      ArrowLeft: () => (isExpanded ? onExpand(card.id, false) : parent >= 0 && step(parent)),
      Enter: () => select(card.id),
      " ": () => select(card.id),
    };
    if (!keys[event.key]) return;
    event.preventDefault();
    keys[event.key]!();
  }

  function onClick({ target }: MouseEvent): void {
    const element = target as Element;
    const row = rows[Number(element.closest<HTMLElement>("[data-index]")?.dataset.index)];
    if (!row) return;
    setCursorId(row.card.id);
    if (element.closest("[data-twisty]")) onExpand(row.card.id, !row.isExpanded);
    else select(row.card.id);
  }

  return (
    <div
      ref={frame}
      id={TREE_ID}
      role="tree"
      aria-label="Descendants"
      aria-activedescendant={elementIdOf(rows[cursor]!.card.id)}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onClick={onClick}
      className="group/tree min-h-0 flex-1 overflow-y-auto outline-none contain-strict"
    >
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const { place, siblings, ...item } = rows[index]!;
          const { card, level, isExpanded } = item;
          return (
            <div
              key={card.id}
              id={elementIdOf(card.id)}
              role="treeitem"
              aria-level={level}
              aria-posinset={place}
              aria-setsize={siblings}
              aria-expanded={isExpanded}
              aria-selected={card.id === selectedId}
              data-index={index}
              data-status={card.status}
              data-cursor={index === cursor || undefined}
              style={{ top: start, height: rowPx }}
              className="absolute inset-x-0 cursor-pointer -outline-offset-2 outline-accent hover:bg-wash aria-selected:bg-accent/10 group-focus-visible/tree:data-cursor:outline-2"
            >
              <TreeItem {...item} isNarrow={isNarrow} />
            </div>
          );
        })}
      </div>
    </div>
  );
}

function useIsNarrow(frame: RefObject<HTMLElement | null>): boolean {
  const [isNarrow, setNarrow] = useState(false);
  useLayoutEffect(() => {
    const measure = (): void => setNarrow(frame.current!.offsetWidth < NARROW_PX);
    const resizes = new ResizeObserver(measure);
    resizes.observe(frame.current!);
    measure();
    return () => resizes.disconnect();
  }, [frame]);
  return isNarrow;
}
