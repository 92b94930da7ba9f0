import { type ReactNode, useState } from "react";
import type { TranscriptRowData } from "@/lib/client/chat/transcript-rows";
import { Draft } from "./draft";
import { NearViewport } from "./near-viewport";
import { estimatedHeightOf, TranscriptRow } from "./transcript-row";

/** The newest rows are what a reader sees first, or else those around a linked message. */
const EAGER_ROWS = 24;

interface Props {
  rows: readonly TranscriptRowData[];
  /** Where the row that a reader sees first is, counted from this chunk's start. */
  firstSeen: number;
  windowed: boolean;
  /** The keys of the rows that a link has led to. */
  landed: ReadonlySet<string> | null;
  /** In the last chunk, how many rows precede the reply in flight. */
  draftAt: number | null;
}

/**
 * Some dozens of rows, which far from the view are a single empty box. With a box for each row, a
 * browser would lay out and watch ten thousand of them in every frame of a long chat.
 */
export function TranscriptChunk({ rows, firstSeen, windowed, landed, draftAt }: Props): ReactNode {
  // Kept here, so that rows which are drawn again take the room that they had.
  const [heights] = useState(() => new Map<string, number>());
  const drawRows = (): ReactNode => {
    const drawn = rows.map((row, index) => (
      <TranscriptRow
        key={row.key}
        row={row}
        heights={heights}
        windowed={windowed}
        eager={Math.abs(index - firstSeen) <= EAGER_ROWS}
        isLanding={landed?.has(row.key) ?? false}
      />
    ));
    return draftAt === null ? drawn : drawn.toSpliced(draftAt, 0, <Draft key="draft" />);
  };
  const isNeeded = draftAt !== null || rows.some(({ key }) => landed?.has(key));
  return (
    <NearViewport
      windowed={windowed && !isNeeded}
      eager={firstSeen >= -EAGER_ROWS && firstSeen < rows.length + EAGER_ROWS}
      estimatedHeight={rows.reduce((sum, row) => sum + estimatedHeightOf(row), 0)}
    >
      {drawRows}
    </NearViewport>
  );
}
