import type { ReactNode } from "react";
import { Step, stepAt } from "@/components/steps/step";
import { ON_HOVER_CLASSES, StepActions } from "@/components/steps/step-actions";
import { useLive } from "@/lib/client/live/use-live";
import { ChildCard } from "./child-card";

/** A child's card, as the step of the call in message `seq` that started it, if one did. */
export function DelegatedCard({ id, seq }: { id: string; seq?: number | null }): ReactNode {
  const callId = useLive((state) => state.subtree.cards.get(id)?.callId);
  return (
    <Step step={callId ? stepAt("call", seq, callId) : null}>
      <div className="group/row relative">
        <ChildCard id={id} />
        {/* A phone has no room for them here, and has them on the child's task. */}
        <div
          className={`absolute end-1.5 bottom-1 flex rounded-md bg-raised touch:hidden ${ON_HOVER_CLASSES}`}
        >
          <StepActions />
        </div>
      </div>
    </Step>
  );
}
