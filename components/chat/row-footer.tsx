import type { ReactNode } from "react";
import { MessageActions } from "@/components/branches";
import { WordDownload } from "@/components/downloads/word-download";
import { ON_HOVER_CLASSES, StepActions } from "@/components/steps/step-actions";
import { CallCost } from "@/components/usage/call-cost";
import { type TranscriptRowData, textOfMessage } from "@/lib/client/chat/transcript-rows";
import { useLiveSession } from "@/lib/client/live/use-live";

/** What can be done with a message. Its room is kept from the start, so that nothing moves. */
export function RowFooter({ row }: { row: TranscriptRowData }): ReactNode {
  const { visit } = useLiveSession();
  if (!hasFooter(row)) return null;
  return (
    <div className="mt-0.5 min-h-7 last:-mb-3 touch:-mt-1 touch:min-h-11 touch:last:-mb-4">
      {(!visit && actionsOf(row)) || (
        <div className={`-ms-2 flex ${ON_HOVER_CLASSES}`}>
          <RowDownload row={row} />
          <StepActions />
        </div>
      )}
    </div>
  );
}

function RowDownload({ row }: { row: TranscriptRowData }): ReactNode {
  if (row.kind !== "reply" && row.kind !== "result") return null;
  const markdown = row.kind === "reply" ? row.text : { json: row.json };
  return markdown && <WordDownload markdown={markdown} files={row.files} />;
}

function hasFooter(row: TranscriptRowData): boolean {
  if (row.kind === "input") return row.message.seq !== null;
  return row.kind === "reply" ? row.seq !== null : row.kind === "result";
}

function actionsOf(row: TranscriptRowData): ReactNode {
  if (row.kind === "reply" && row.seq !== null) {
    return (
      <MessageActions seq={row.seq} text={row.text}>
        <RowDownload row={row} />
        <StepActions />
        {row.usage && <CallCost call={row.usage} />}
      </MessageActions>
    );
  }
  if (row.kind !== "input") return null;
  const { seq, author } = row.message;
  if (seq === null || author.kind !== "person") return null;
  return (
    <MessageActions seq={seq} text={textOfMessage(row.message)} input={row.message}>
      <StepActions />
    </MessageActions>
  );
}
