import { MessageSquareDashed, Scissors } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { ActionButton } from "@/components/ui/action-button";
import { ErrorMessage } from "@/components/ui/callout";
import { resumeSession } from "@/lib/client/api/session-actions";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import type { Cut } from "@/lib/domain/message";
import { CUT_NOTES } from "@/lib/domain/transcript-notes";

/** Why the reply at `seq` ends early, or has no words at all. */
export function CutNote({ why, seq }: { why: Cut; seq: number | null }): ReactNode {
  const { visit } = useLiveSession();
  return (
    <div className="flex min-h-9 flex-wrap items-center gap-x-2 py-1 text-muted">
      {why === "empty" ? <MessageSquareDashed /> : <Scissors />}
      {CUT_NOTES[why]}
      {why === "empty" && !visit && <Retry seq={seq} />}
    </div>
  );
}

function Retry({ seq }: { seq: number | null }): ReactNode {
  const { canWrite } = useShell();
  const [error, setError] = useState<Error | null>(null);
  const id = useLive(({ session }) => session.id);
  const isLatest = useLive(
    ({ session, messages }) =>
      session.status === "idle" && messages.findLast(({ notes }) => !notes.talk)?.seq === seq,
  );
  if (!canWrite || !isLatest) return null;
  return (
    <>
      <ActionButton size="small" action={() => resumeSession(id)} onError={setError}>
        Retry
      </ActionButton>
      <ErrorMessage error={error} className="w-full" />
    </>
  );
}
