import { CheckCheck, Clock } from "lucide-react";
import type { ReactNode } from "react";
import { LockedDisclosure, Disclosure, VerbatimText } from "@/components/ui/disclosure";
import { ErrorBoundary } from "@/components/ui/error-boundary";
import { onDemand } from "@/components/ui/on-demand";
import type { NoticeProgress } from "@/lib/client/chat/notice-progress";
import { useLive } from "@/lib/client/live/use-live";
import type { Message, MessageNotes } from "@/lib/domain/message";
import { statusAfter, type StopReason } from "@/lib/domain/session";

const ReceiptTimes = onDemand(
  async () => (await import("@/components/inspector/receipts/receipt-times")).ReceiptTimes,
);

const ShownFileList = onDemand(
  async () => (await import("@/components/files/shown-file")).ShownFileList,
);

const ENDINGS: Record<StopReason, string> = {
  completed: "finished",
  cancelled: "was cancelled",
  "max-tokens": "failed at its length limit",
  "max-steps": "failed at its step limit",
  refusal: "failed with a refusal",
  error: "failed",
  interrupted: "failed after an interruption",
};

const CAPTIONS: Record<NoticeProgress, string> = {
  waiting: "What the agent will read",
  whole: "Exactly what the agent is told",
  shortened:
    "The whole notice. It was too long for the model, which is told only its start and end.",
};

export const DELIVERED = (
  <>
    delivered<span className="@max-sm:sr-only"> to the agent</span>
  </>
);

function endingOf({
  ending,
  replayed,
  rowsEnded,
}: MessageNotes): NonNullable<MessageNotes["ending"]> {
  const { status } = replayed ?? rowsEnded ?? {};
  if (!status) return ending ?? { label: "A child", stopReason: "completed" };
  const stopReason = status === "failed" ? "error" : status;
  return { label: replayed ? "The workflow's replay" : "The run over rows", stopReason };
}

/** The proof that a child's ending reached the agent, and the words in which it did. */
export function Receipt({
  notice: { notes, text },
  progress,
}: {
  notice: Message;
  progress: NoticeProgress;
}): ReactNode {
  const { label, stopReason, activationNumber = 1 } = endingOf(notes);
  const hasFailed = statusAfter(stopReason) === "failed";
  // A branch inherits notices, but their children and their times stay with the original.
  const hasTimes = useLive(({ subtree }) => subtree.cards.has(notes.delivered?.childId ?? ""));
  const summary = (
    <span className="min-w-0 wrap-anywhere">
      <span className="font-medium text-soft">{label}</span>{" "}
      <span className={hasFailed ? "text-bad" : ""}>{ENDINGS[stopReason]}</span>
      {activationNumber > 1 && ` in run ${activationNumber}`} ·{" "}
      {progress === "waiting" ? "waiting for the agent" : DELIVERED}
      {progress === "shortened" && <span className="text-warn">, shortened to fit</span>}
    </span>
  );
  const icon = progress === "waiting" ? <Clock /> : <CheckCheck />;
  return (
    <div data-testid="notice" className="@container">
      {text === "" ? (
        <LockedDisclosure icon={icon} summary={summary} />
      ) : (
        <Disclosure icon={icon} summary={summary}>
          {notes.delivered && hasTimes && (
            <ErrorBoundary name="Its times">
              <ReceiptTimes activationId={notes.delivered.activationId} />
            </ErrorBoundary>
          )}
          <VerbatimText caption={CAPTIONS[progress]} text={text} />
          {notes.files && <ShownFileList files={notes.files} />}
        </Disclosure>
      )}
    </div>
  );
}
