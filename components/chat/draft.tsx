import type { ReactNode } from "react";
import { StatusIcon } from "@/components/ui/status";
import { useLive } from "@/lib/client/live/use-live";
import { Reasoning, Reply } from "./reply";

/** The reply in flight, spaced like the stored rows that replace it so that nothing moves. */
export function Draft(): ReactNode {
  const draft = useLive((state) => state.draft);
  if (!draft) return null;
  return (
    <>
      {draft.reasoning.trim() && <Reasoning text={draft.reasoning} streaming />}
      {draft.text.trim() && (
        <div className="py-2">
          <Reply text={draft.text} files="current" streaming />
        </div>
      )}
      <p className="flex gap-2 py-1 text-muted wrap-anywhere">
        <span className="flex h-5 items-center">
          <StatusIcon status="running" />
        </span>
        {draft.activity}
      </p>
    </>
  );
}
