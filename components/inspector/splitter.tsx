import type { KeyboardEvent, PointerEvent, ReactNode } from "react";
import { readStored, store } from "@/lib/client/storage";

// Each is the inspector's share of the width, in percent.
const LEAST = 25;
const MOST = 80;
const USUAL = 62;
const STEP = 4;
const STORAGE_KEY = "skein.inspector-width";

export function storedShare(): number {
  return Number(readStored(STORAGE_KEY)) || USUAL;
}

interface Props {
  share: number;
  onChange: (share: number) => void;
}

/** The inspector's edge, which a pointer drags and the arrow keys move. */
export function Splitter({ share, onChange }: Props): ReactNode {
  function resize(wanted: number): void {
    const next = Math.min(MOST, Math.max(LEAST, wanted));
    store(STORAGE_KEY, String(next));
    onChange(next);
  }

  function onPointerMove({ currentTarget: edge, pointerId, clientX }: PointerEvent): void {
    if (!edge.hasPointerCapture(pointerId)) return;
    const row = edge.parentElement!.parentElement!.getBoundingClientRect();
    resize((100 * (row.right - clientX)) / row.width);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const moves = { ArrowLeft: share + STEP, ArrowRight: share - STEP, Home: LEAST, End: MOST };
    if (!(event.key in moves)) return;
    event.preventDefault();
    resize(moves[event.key as keyof typeof moves]);
  }

  return (
    <div
      // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- an `hr` cannot be moved
      role="separator"
      aria-label="Width of the inspector"
      aria-orientation="vertical"
      aria-valuemin={LEAST}
      aria-valuemax={MOST}
      aria-valuenow={Math.round(share)}
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a separator that moves is a widget
      tabIndex={0}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={onPointerMove}
      onDoubleClick={() => resize(USUAL)}
      onKeyDown={onKeyDown}
      className="absolute inset-y-0 -start-1 z-10 w-2 cursor-col-resize touch-none border-x-3 border-transparent bg-clip-padding outline-none select-none hover:bg-accent focus-visible:bg-accent active:bg-accent"
    />
  );
}
