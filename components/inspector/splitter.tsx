import type { KeyboardEvent, PointerEvent, ReactNode } from "react";
import { readStored, writeStored } from "@/lib/client/browser/storage";

// Each is the inspector's share of the width, in percent.
const MIN_PERCENT = 25;
const MAX_PERCENT = 80;
const DEFAULT_PERCENT = 62;
const STEP_PERCENT = 4;
const STORAGE_KEY = "skein.inspector-width";

export function storedWidthPercent(): number {
  return Number(readStored(STORAGE_KEY)) || DEFAULT_PERCENT;
}

interface Props {
  share: number;
  onChange: (share: number) => void;
}

/** The inspector's edge, which a pointer drags and the arrow keys move. */
export function Splitter({ share, onChange }: Props): ReactNode {
  function resize(wanted: number): void {
    const next = Math.min(MAX_PERCENT, Math.max(MIN_PERCENT, wanted));
    writeStored(STORAGE_KEY, String(next));
    onChange(next);
  }

  function onPointerMove({ currentTarget: edge, pointerId, clientX }: PointerEvent): void {
    if (!edge.hasPointerCapture(pointerId)) return;
    const row = edge.parentElement!.parentElement!.getBoundingClientRect();
    resize((100 * (row.right - clientX)) / row.width);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const moves = {
      ArrowLeft: share + STEP_PERCENT,
      ArrowRight: share - STEP_PERCENT,
      Home: MIN_PERCENT,
      End: MAX_PERCENT,
    };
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
      aria-valuemin={MIN_PERCENT}
      aria-valuemax={MAX_PERCENT}
      aria-valuenow={Math.round(share)}
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a separator that moves is a widget
      tabIndex={0}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={onPointerMove}
      onDoubleClick={() => resize(DEFAULT_PERCENT)}
      onKeyDown={onKeyDown}
      className="absolute inset-y-0 -start-1 z-10 w-2 cursor-col-resize touch-none border-x-3 border-transparent bg-clip-padding outline-none select-none hover:bg-accent focus-visible:bg-accent active:bg-accent"
    />
  );
}
