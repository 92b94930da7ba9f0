import type { ReactNode } from "react";
import { TrialBanner, TrialsButton } from "@/components/trials";
import { StatusIcon, StatusLabel } from "@/components/ui/status";
import { ownCard } from "@/lib/client/live/session-state";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import { InterruptedAttempts, ChildFacts } from "./child-facts";

/** On a child's page, what its card says in its parent's. */
export function ChildSummary(): ReactNode {
  const card = useLive(ownCard);
  const trial = useLive(({ session }) => session.trial);
  const { visit } = useLiveSession();
  if (!card) return null;
  return (
    <>
      {trial && <TrialBanner trial={trial} />}
      <section aria-label="Status" className="shrink-0 border-b bg-panel/60 px-4 py-2">
        <div className="flex items-start gap-3">
          <span className="flex h-5 items-center gap-1.5">
            <StatusIcon status={card.status} className="size-3.5" />
            <StatusLabel status={card.status} />
          </span>
          <ChildFacts card={card} />
          {!visit && <TrialsButton cards={[card]} className="-my-1 ms-auto" />}
        </div>
        <InterruptedAttempts card={card} />
      </section>
    </>
  );
}
