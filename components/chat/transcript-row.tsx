import { memo, type ReactNode, useCallback } from "react";
import { ChildCard } from "@/components/children/child-card";
import { ChildGroup } from "@/components/children/child-group";
import { GroupReceipt } from "@/components/children/group-receipt";
import { Receipt } from "@/components/children/receipt";
import { FinalResult } from "@/components/children/result";
import { FileDiff } from "@/components/files/file-diff";
import { MessageLink } from "@/components/sharing/message-link";
import { WorkflowCall } from "@/components/workflows/workflow-call";
import type { TranscriptRowData } from "@/lib/client/chat/transcript-rows";
import { WORKFLOW_TOOL } from "@/lib/domain/workflows";
import { CompactionMark } from "./compaction-mark";
import { CutNote } from "./cut-note";
import { InputBubble } from "./input-bubble";
import { NearViewport } from "./near-viewport";
import { Reasoning, Reply } from "./reply";
import { RowFooter } from "./row-footer";
import { ToolCall } from "./tool-call";

const SLIM = { className: "", estimatedHeight: 28 };

/** Space is padding, so that a row's measured height is all the room it takes. */
const ROW_LAYOUTS: Record<
  TranscriptRowData["kind"],
  { className: string; estimatedHeight: number }
> = {
  input: { className: "group/row relative py-3", estimatedHeight: 64 },
  reply: { className: "group/row relative py-2", estimatedHeight: 64 },
  card: { className: "py-1", estimatedHeight: 96 },
  group: { className: "py-1", estimatedHeight: 320 },
  result: { className: "py-2", estimatedHeight: 120 },
  notice: SLIM,
  notices: SLIM,
  compaction: SLIM,
  reasoning: SLIM,
  call: SLIM,
  cut: SLIM,
};

export function estimatedHeightOf(row: TranscriptRowData): number {
  return ROW_LAYOUTS[row.kind].estimatedHeight;
}

interface Props {
  row: TranscriptRowData;
  /** The measured heights of rows that have left the view, by row key. */
  heights: Map<string, number>;
  windowed: boolean;
  eager: boolean;
  /** A link has led to it. */
  isLanding: boolean;
}

export const TranscriptRow = memo(function TranscriptRow({
  row,
  heights,
  windowed,
  eager,
  isLanding,
}: Props): ReactNode {
  const seq = row.kind === "input" ? row.message.seq : row.kind === "reply" ? row.seq : null;
  const { key } = row;
  const onHold = useCallback((height: number) => void heights.set(key, height), [heights, key]);
  return (
    <NearViewport
      windowed={windowed && !isLanding}
      eager={eager}
      className={ROW_LAYOUTS[row.kind].className}
      estimatedHeight={heights.get(key) ?? estimatedHeightOf(row)}
      onHold={onHold}
    >
      {isLanding ? (
        <div
          aria-current="location"
          className="-mx-2.5 -my-1 rounded-xl bg-accent/8 px-2.5 py-1 ring-1 ring-accent/30"
        >
          {contentOf(row)}
        </div>
      ) : (
        contentOf(row)
      )}
      <RowFooter row={row} />
      {seq !== null && <MessageLink seq={seq} />}
    </NearViewport>
  );
}, arePropsEqual);

/** Rows are laid out afresh for each new message. `eager` matters only when a row first appears. */
function arePropsEqual(before: Props, after: Props): boolean {
  const was: Record<string, unknown> = before.row;
  const is: Record<string, unknown> = after.row;
  return (
    before.windowed === after.windowed &&
    before.isLanding === after.isLanding &&
    Object.keys(was).every((name) => was[name] === is[name])
  );
}

function contentOf(row: TranscriptRowData): ReactNode {
  switch (row.kind) {
    case "input":
      return <InputBubble message={row.message} />;
    case "notice":
      return <Receipt notice={row.message} progress={row.progress} />;
    case "notices":
      return <GroupReceipt tally={row.tally} notices={row.notices} />;
    case "compaction":
      return <CompactionMark message={row.message} />;
    case "reasoning":
      return <Reasoning text={row.text} />;
    case "reply":
      return <Reply text={row.text} unfinished={row.isCut} />;
    case "call":
      if (row.notes?.change) return <FileDiff change={row.notes.change} />;
      if (row.call.name === WORKFLOW_TOOL)
        return <WorkflowCall call={row.call} answer={row.answer} notes={row.notes} />;
      return <ToolCall call={row.call} answer={row.answer} notes={row.notes} />;
    case "result":
      return <FinalResult json={row.json} />;
    case "card":
      return <ChildCard id={row.childId} />;
    case "group":
      return <ChildGroup ids={row.childIds} />;
    case "cut":
      return <CutNote why={row.why} seq={row.seq} />;
  }
}
