import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { useLiveSession } from "@/lib/client/live/use-live";
import { TRIALS_HASH } from "@/lib/client/trials/address";
import type { Session, TrialState } from "@/lib/domain/session";

const STATES: Record<TrialState, string> = {
  open: "This is a trial's work. It reaches no parent, and its files are a copy of the chat's.",
  adopted: "This trial was adopted, so its result and its file changes are now the original's.",
  discarded: "This trial was discarded, with its changes to files.",
};

/** On the page of a trial, or of a child that works for one. */
export function TrialBanner({ trial }: { trial: NonNullable<Session["trial"]> }): ReactNode {
  const live = useLiveSession();
  return (
    <div className="flex shrink-0 items-center gap-2 border-b bg-accent/6 px-4 py-1.5 text-xs text-soft">
      <FlaskConical className="size-3.5 text-accent" />
      <p className="flex-1">{STATES[trial.state]}</p>
      <ButtonLink href={live.hrefOf(trial.of) + TRIALS_HASH} size="small">
        Compare
      </ButtonLink>
    </div>
  );
}
