import type { ReactNode } from "react";
import { MessageActions } from "@/components/branches";
import { CallCost } from "@/components/usage/call-cost";
import { type TranscriptRowData, textOfMessage } from "@/lib/client/chat/transcript-rows";
import { useLiveSession } from "@/lib/client/live/use-live";

/** What can be done with a message. Its room is kept from the start, so that nothing moves. */
export function RowFooter({ row }: { row: TranscriptRowData }): ReactNode {
  const { visit } = useLiveSession();
  const actions = !visit && actionsOf(row);
  return (
    actions && (
      <div className="mt-0.5 -mb-3 min-h-7 touch:-mt-1 touch:-mb-4 touch:min-h-11">{actions}</div>
    )
  );
}

function actionsOf(row: TranscriptRowData): ReactNode {
  if (row.kind === "reply" && row.seq !== null) {
    return (
      <MessageActions seq={row.seq} text={row.text}>
        {row.usage && <CallCost call={row.usage} />}
      </MessageActions>
    );
  }
  if (row.kind !== "input") return null;
  const { seq, author } = row.message;
  if (seq === null || author.kind !== "person") return null;
  return <MessageActions seq={seq} text={textOfMessage(row.message)} input={row.message} />;
}
