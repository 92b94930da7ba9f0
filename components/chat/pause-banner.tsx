import { CirclePause, CircleSlash, CircleX, CloudOff, Gauge } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { ActionButton } from "@/components/ui/action-button";
import { ButtonLink } from "@/components/ui/button";
import { Callout, ErrorMessage } from "@/components/ui/callout";
import { useHydrated } from "@/components/ui/use-hydrated";
import { resumeSession } from "@/lib/client/api/session-actions";
import { formatTime } from "@/lib/client/text/format";
import { describeHold } from "@/lib/client/text/hold";
import type { Pause, Session } from "@/lib/domain/session";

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
  return pause && pause.reason !== "cap" ? { ...pause, reason: pause.reason } : null;
}

/** Says why work waits or a child did not complete, with a button if a person can continue it. */
export function PauseBanner({ session }: { session: Session }): ReactNode {
  const halt = haltOf(session);
  const { hold, pause } = session;
  return (
    <>
      {hold && (
        <Callout tone="warn" icon={CloudOff}>
          <p>The model is not answering. Work goes on by itself once it does.</p>
          <p className="text-soft">{describeHold(hold)}</p>
        </Callout>
      )}
      {pause?.reason === "cap" && <CapBanner {...pause} />}
      {halt && <Banner sessionId={session.id} {...halt} />}
    </>
  );
}

/** Nobody can continue past a cap, so its button leads to where it is shown and changed. */
function CapBanner({ message, liftsAt }: Pause): ReactNode {
  const { canWrite, canManage } = useShell();
  const isHydrated = useHydrated();
  const toCaps = canWrite && (
    <ButtonLink size="small" href="/settings/caps">
      {canManage ? "Raise cap" : "See caps"}
    </ButtonLink>
  );
  return (
    <Callout tone="warn" icon={Gauge} action={toCaps}>
      {message}
      {isHydrated && liftsAt && new Date(liftsAt).getTimezoneOffset() !== 0 && (
        <span className="text-soft"> That is {formatTime(liftsAt)} your time.</span>
      )}
    </Callout>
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
