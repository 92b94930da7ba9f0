import { CirclePause, CircleSlash, CircleX, CloudOff, Gauge } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { ActionButton } from "@/components/ui/action-button";
import { Callout, ErrorMessage } from "@/components/ui/callout";
import { resumeSession } from "@/lib/client/api/session-actions";
import { describeHold } from "@/lib/client/text/hold";
import type { Session } from "@/lib/domain/session";

const BANNERS = {
  stopped: { tone: "plain", icon: CirclePause, verb: "Resume" },
  error: { tone: "bad", icon: CircleX, verb: "Retry" },
  budget: { tone: "warn", icon: Gauge, verb: "Continue" },
  outage: { tone: "warn", icon: CloudOff, verb: "Resume" },
  cancelled: { tone: "plain", icon: CircleSlash, verb: "Retry" },
} as const;

interface Halt {
  reason: keyof typeof BANNERS;
  message: string | null;
}

function haltOf({ pause, status, error }: Session): Halt | null {
  if (status === "failed") return { reason: "error", message: error };
  if (status === "cancelled") return { reason: "cancelled", message: error };
  return pause;
}

/** Says why work waits or a child did not complete, with a button if a person can continue it. */
export function PauseBanner({ session }: { session: Session }): ReactNode {
  const halt = haltOf(session);
  const { hold } = session;
  return (
    <>
      {hold && (
        <Callout tone="warn" icon={CloudOff}>
          <p>The model is not answering. Work goes on by itself once it does.</p>
          <p className="text-soft">{describeHold(hold)}</p>
        </Callout>
      )}
      {halt && <Banner sessionId={session.id} {...halt} />}
    </>
  );
}

function Banner({ sessionId, reason, message }: Halt & { sessionId: string }): ReactNode {
  const { canWrite } = useShell();
  const [error, setError] = useState<Error | null>(null);
  const { tone, icon, verb } = BANNERS[reason];
  const goOn = canWrite && (
    <ActionButton size="small" action={() => resumeSession(sessionId)} onError={setError}>
      {verb}
    </ActionButton>
  );
  return (
    <Callout tone={tone} icon={icon} action={goOn}>
      {message ?? "This child did not complete."}
      <ErrorMessage error={error} className="mt-1" />
    </Callout>
  );
}
