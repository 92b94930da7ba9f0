import type { ReactNode } from "react";
import { MessageActions } from "@/components/branches";
import { CallCost } from "@/components/usage/call-cost";
import { type Row, wordsOf } from "@/lib/client/transcript";
import { useLiveSession } from "@/lib/client/use-live";

/** What can be done with a message. Its room is kept from the start, so that nothing moves. */
export function RowFooter({ row }: { row: Row }): ReactNode {
  const { visit } = useLiveSession();
  const actions = !visit && actionsOf(row);
  return actions && <div className="mt-0.5 -mb-3 min-h-7">{actions}</div>;
}

function actionsOf(row: Row): ReactNode {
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
  return <MessageActions seq={seq} text={wordsOf(row.message)} input={row.message} />;
}
