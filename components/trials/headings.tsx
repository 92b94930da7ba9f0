import { Check, Trash2 } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { StopOrRetry } from "@/components/children/stop-or-retry";
import { useShell } from "@/components/shell/shell-context";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { StatusIcon, StatusLabel } from "@/components/ui/status";
import { useLiveSession } from "@/lib/client/live/use-live";
import { canBeAdopted } from "@/lib/client/trials/differences";
import type { ComparedRun, Trial } from "@/lib/domain/trials";
import { ConfirmDiscard } from "./confirmations";

export function OriginalHeading({ run }: { run: ComparedRun }): ReactNode {
  return <Title run={run} name="Original" />;
}

export function TrialHeading({ trial, onAdopt }: { trial: Trial; onAdopt: () => void }): ReactNode {
  const { canWrite } = useShell();
  const [isDiscarding, setDiscarding] = useState(false);
  const { id, number, status, state } = trial;
  const label = `Trial ${number}`;
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1">
      <Title run={trial} name={label} />
      {state === "adopted" && <Badge icon={Check}>Adopted</Badge>}
      {canWrite && state === "open" && (
        <div className="flex flex-wrap items-center gap-1">
          {canBeAdopted(trial) && (
            <Button size="small" variant="primary" aria-label={`Adopt ${label}`} onClick={onAdopt}>
              Adopt
            </Button>
          )}
          <StopOrRetry card={{ id, label, status, mode: "local" }} />
          <Button
            size="small"
            variant="ghost"
            aria-label={`Discard ${label}`}
            title="Discard"
            onClick={() => setDiscarding(true)}
          >
            <Trash2 />
          </Button>
        </div>
      )}
      {isDiscarding && <ConfirmDiscard trial={trial} onClose={() => setDiscarding(false)} />}
    </div>
  );
}

function Title({ run: { id, status }, name }: { run: ComparedRun; name: string }): ReactNode {
  const live = useLiveSession();
  return (
    <span className="flex min-h-7 flex-wrap items-center gap-x-2">
      <StatusIcon status={status} />
      <Link
        href={live.hrefOf(id)}
        prefetch={false}
        title="Open its page"
        className="rounded font-semibold underline decoration-edge underline-offset-4 hover:decoration-ink touch:py-3"
      >
        {name}
      </Link>
      <StatusLabel status={status} className={status === "completed" ? "max-sm:sr-only" : ""} />
    </span>
  );
}
