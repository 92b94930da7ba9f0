import { memo, type ReactNode, use, useCallback } from "react";
import { ChildGroup } from "@/components/children/child-group";
import { DelegatedCard } from "@/components/children/delegated-card";
import { Receipt } from "@/components/children/receipt";
import { FinalResult } from "@/components/children/result";
import { LandedCallContext, Landing } from "@/components/steps/landing";
import { type NamedStep, Step, stepAt } from "@/components/steps/step";
import { StepLine } from "@/components/steps/step-actions";
import { onDemand } from "@/components/ui/on-demand";
import { RowsRun } from "@/components/workflows/rows-run";
import { WorkflowCall } from "@/components/workflows/workflow-call";
import type { TranscriptRowData } from "@/lib/client/chat/transcript-rows";
import { MAP_ROWS_TOOL } from "@/lib/domain/rows";
import { WORKFLOW_TOOL } from "@/lib/domain/workflows";
import { InputBubble } from "./input-bubble";
import { NearViewport } from "./near-viewport";
import { Reasoning, Reply } from "./reply";
import { RowFooter } from "./row-footer";
import { ToolCall } from "./tool-call";

// Most transcripts have none of these.
const RARE = { isDrawnByServer: true };
const FileDiff = onDemand(
  async () => (await import("@/components/files/file-diff")).FileDiff,
  RARE,
);
const GroupReceipt = onDemand(
  async () => (await import("@/components/children/group-receipt")).GroupReceipt,
  RARE,
);
const CompactionMark = onDemand(
  async () => (await import("./compaction-mark")).CompactionMark,
  RARE,
);
const CutNote = onDemand(async () => (await import("./cut-note")).CutNote, RARE);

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
  result: { className: "group/row py-2", estimatedHeight: 120 },
  rows: { className: "py-1", estimatedHeight: 320 },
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
  // A group of cards marks the one of them that the address names.
  const marksMember = use(LandedCallContext) !== undefined && row.kind === "group";
  const content = <Landing isHere={isLanding && !marksMember}>{contentOf(row)}</Landing>;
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
      <Step step={stepOf(row)}>
        {isLine(row) ? <StepLine>{content}</StepLine> : content}
        <RowFooter row={row} />
      </Step>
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

/** A child's card finds its own, since only the card knows the call that it stands for. */
function stepOf(row: TranscriptRowData): NamedStep | null {
  switch (row.kind) {
    case "input":
    case "notice":
      return stepAt(row.kind === "input" ? "message" : "notice", row.message.seq);
    case "reply":
      return stepAt("message", row.seq);
    case "call":
    case "result":
      return stepAt(row.kind, row.callSeq, row.key);
    default:
      return null;
  }
}

function isLine({ kind }: TranscriptRowData): boolean {
  return kind === "call" || kind === "notice";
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
      return <Reply text={row.text} files={row.files} unfinished={row.isCut} />;
    case "call":
      if (row.notes?.change) return <FileDiff change={row.notes.change} />;
      if (row.call.name === WORKFLOW_TOOL)
        return <WorkflowCall call={row.call} answer={row.answer} notes={row.notes} />;
      if (row.call.name === MAP_ROWS_TOOL) {
        return (
          <RowsRun callId={row.call.id} call={row.call}>
            <ToolCall call={row.call} answer={row.answer} notes={row.notes} />
          </RowsRun>
        );
      }
      return <ToolCall call={row.call} answer={row.answer} notes={row.notes} />;
    case "rows":
      return <RowsRun callId={row.callId} />;
    case "result":
      return <FinalResult json={row.json} files={row.files} />;
    case "card":
      return <DelegatedCard id={row.childId} seq={row.callSeq} />;
    case "group":
      return <ChildGroup ids={row.childIds} seq={row.callSeq} />;
    case "cut":
      return <CutNote why={row.why} seq={row.seq} />;
  }
}
