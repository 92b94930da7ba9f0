import { MessageSquarePlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { ButtonLink } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { useHydrated } from "@/components/ui/use-hydrated";
import { request } from "@/lib/client/api/http";
import { sessionHref, signInHref } from "@/lib/client/browser/hrefs";
import type { ShareVisit } from "@/lib/client/live/live-session";
import { useLiveSession } from "@/lib/client/live/use-live";
import { formatDateTime } from "@/lib/client/text/format";
import type { TeamRole } from "@/lib/domain/principal";
import { parsePreviewToken } from "@/lib/domain/share-paths";

/** In the composer's place: what this link is, and how to take the conversation further. */
export function SharedFooter({
  visit,
  role,
}: {
  visit: ShareVisit;
  role: TeamRole | null;
}): ReactNode {
  const live = useLiveSession();
  // Only the browser knows its time zone.
  const knowsZone = useHydrated();
  const { token, link, snapshot } = visit;
  if (parsePreviewToken(token)) return null;
  const { frozenAt, expiresAt } = link;
  const facts = [
    frozenAt === null
      ? "A read-only view that follows the work as it happens."
      : `A read-only snapshot${knowsZone ? ` from ${formatDateTime(frozenAt)}` : ""}.`,
    expiresAt !== null && knowsZone && `The link expires ${formatDateTime(expiresAt)}.`,
  ];
  return (
    <footer className="flex min-h-12 flex-wrap items-center gap-x-3 gap-y-2 rounded-xl border bg-panel py-2 ps-3 pe-2">
      <p className="grow basis-48 text-muted">{facts.filter(Boolean).join(" ")}</p>
      {role === null && (
        <ButtonLink href={signInHref(live.hrefOf(snapshot.sessionId))} size="small">
          Sign in to continue it
        </ButtonLink>
      )}
      {role !== null && role !== "viewer" && (
        <Continue token={token} sessionId={snapshot.sessionId} />
      )}
    </footer>
  );
}

function Continue(shown: { token: string; sessionId: string }): ReactNode {
  const isReady = useHydrated();
  const [error, setError] = useState<Error | null>(null);
  const openCopy = async (): Promise<void> => {
    const { id } = await request("POST /shares/continue", { body: shown });
    window.location.assign(sessionHref(id));
  };
  return (
    <>
      <ActionButton variant="primary" disabled={!isReady} action={openCopy} onError={setError}>
        <MessageSquarePlus />
        Continue as my own chat
      </ActionButton>
      <ErrorMessage error={error} className="basis-full" />
    </>
  );
}
