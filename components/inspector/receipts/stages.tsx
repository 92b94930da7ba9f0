import { type ReactNode, use } from "react";
import { TranscriptPlace } from "@/components/chat/use-landing";
import { formatElapsed } from "@/lib/client/format";
import { moveInspector } from "@/lib/client/inspector/address";
import { timeOfDay } from "@/lib/client/inspector/time-of-day";
import { useLive } from "@/lib/client/use-live";
import type { Receipt } from "@/lib/domain/outcomes";
import { useCoversChat } from "../use-covers-chat";

export const STAGES = { finished: "Finished", delivered: "Delivered", read: "Read" };
export type Stage = keyof typeof STAGES;

/** When an ending reached a stage, as a jump to the place where it did, or else why it has not. */
export function StageTime({ receipt, stage }: { receipt: Receipt; stage: Stage }): ReactNode {
  const jump = useJump();
  const isWorkflows = useLive((state) => Boolean(state.family.cards.get(receipt.childId)?.callId));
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
        {timeOfDay.format(time)}
      </time>
      {stage === "read" && (
        <span className="text-muted"> +{formatElapsed(Math.max(0, at - deliveredAt!))}</span>
      )}
      <span className="sr-only">, go to {place}</span>
    </button>
  );
}

/** The page's own session is in the chat, and every other is in the tree. */
function useJump(): (sessionId: string, seq: number | null) => void {
  const isOnPage = use(TranscriptPlace).parameter === "message";
  const liveId = useLive((state) => state.session.id);
  const coversChat = useCoversChat();
  return (sessionId, seq) => {
    const place = seq === null ? null : String(seq);
    if (!isOnPage || sessionId !== liveId)
      moveInspector({ inspect: "tree", child: sessionId, at: place });
    else moveInspector({ message: place, ...(coversChat && { inspect: null }) });
  };
}
