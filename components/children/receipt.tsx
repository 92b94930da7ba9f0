import { CheckCheck, Clock } from "lucide-react";
import type { ReactNode } from "react";
import { LockedDisclosure, Disclosure, VerbatimText } from "@/components/ui/disclosure";
import { ErrorBoundary } from "@/components/ui/error-boundary";
import { onDemand } from "@/components/ui/on-demand";
import { useLive } from "@/lib/client/live/use-live";
import type { Message } from "@/lib/domain/message";
import { statusAfter, type StopReason } from "@/lib/domain/session";

const ReceiptTimes = onDemand(
  async () => (await import("@/components/inspector/receipts/receipt-times")).ReceiptTimes,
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

const DELIVERED = (
  <>
    delivered<span className="@max-sm:sr-only"> to the agent</span>
  </>
);

/** The proof that a child's ending reached the agent, and the words in which it did. */
export function Receipt({ notice: { notes, pending, text } }: { notice: Message }): ReactNode {
  const { label = "A child", stopReason = "completed", activationNumber = 1 } = notes.ending ?? {};
  const hasFailed = statusAfter(stopReason) === "failed";
  // A branch inherits notices, but their children and their times stay with the original.
  const hasTimes = useLive(({ subtree }) => subtree.cards.has(notes.delivered?.childId ?? ""));
  const summary = (
    <span className="min-w-0 wrap-anywhere">
      <span className="font-medium text-soft">{label}</span>{" "}
      <span className={hasFailed ? "text-bad" : ""}>{ENDINGS[stopReason]}</span>
      {activationNumber > 1 && ` in run ${activationNumber}`} ·{" "}
      {pending ? "waiting for the agent" : DELIVERED}
    </span>
  );
  const icon = pending ? <Clock /> : <CheckCheck />;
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
          <VerbatimText
            caption={pending ? "What the agent will read" : "Exactly what the agent read"}
            text={text}
          />
        </Disclosure>
      )}
    </div>
  );
}
