import { type ReactNode, use } from "react";
import { TranscriptContext } from "@/components/chat/use-linked-message";
import { navigateInspector } from "@/lib/client/inspector/location";
import { timeOfDayFormat } from "@/lib/client/inspector/time-of-day";
import { useLive } from "@/lib/client/live/use-live";
import { formatElapsed } from "@/lib/client/text/format";
import type { Receipt } from "@/lib/domain/receipts";
import { useCoversChat } from "../use-covers-chat";

export const RECEIPT_STAGES = { finished: "Finished", delivered: "Delivered", read: "Read" };
export type ReceiptStage = keyof typeof RECEIPT_STAGES;

/** When an ending reached a stage, as a jump to the place where it did, or else why it has not. */
export function StageTime({
  receipt,
  stage,
}: {
  receipt: Receipt;
  stage: ReceiptStage;
}): ReactNode {
  const jump = useJump();
  const isWorkflows = useLive((state) => Boolean(state.subtree.cards.get(receipt.childId)?.callId));
  const { childId, parentId, finishedAt, deliveredAt, readAt } = receipt;
  const [at, sessionId, seq, place] = (
    {
      finished: [finishedAt, childId, receipt.resultSeq, "the child"],
      delivered: [deliveredAt, parentId, receipt.noticeSeq, "the notice"],
      read: [readAt, parentId, receipt.readSeq, "the step that read it"],
    } as const
  )[stage];

  if (at === null) {
    const recipient = isWorkflows ? "To its workflow" : "To its caller";
    const unread = receipt.delivery === "caller" ? "No notice" : "Not yet";
    return <span className="text-muted">{stage === "delivered" ? recipient : unread}</span>;
  }
  const time = new Date(at);
  return (
    <button
      type="button"
      title={`${time.toLocaleString()}. Go to ${place}.`}
      onClick={() => jump(sessionId, seq)}
      className="group h-6 rounded text-soft tabular-nums hover:text-ink"
    >
      <time
        dateTime={time.toISOString()}
        className="underline decoration-edge underline-offset-3 group-hover:decoration-current"
      >
        {timeOfDayFormat.format(time)}
      </time>
      {stage === "read" && (
        <span className="text-muted"> +{formatElapsed(Math.max(0, at - deliveredAt!))}</span>
      )}
      {stage === "read" && receipt.shortened && <span className="text-warn"> shortened</span>}
      <span className="sr-only">, go to {place}</span>
    </button>
  );
}

/** The page's own session is in the chat, and every other is in the tree. */
function useJump(): (sessionId: string, seq: number | null) => void {
  const isOnPage = use(TranscriptContext).parameter === "message";
  const liveId = useLive((state) => state.session.id);
  const coversChat = useCoversChat();
  return (sessionId, seq) => {
    const place = seq === null ? null : String(seq);
    if (!isOnPage || sessionId !== liveId)
      navigateInspector({ inspect: "tree", child: sessionId, at: place });
    else navigateInspector({ message: place, ...(coversChat && { inspect: null }) });
  };
}
