import { Radio, ScanEye, Snowflake, WifiOff } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Breadcrumbs } from "@/components/chat/breadcrumbs";
import { FilesButton } from "@/components/files/files-button";
import { InspectButton } from "@/components/inspector/inspector";
import { Badge } from "@/components/ui/badge";
import { Logo } from "@/components/ui/logo";
import type { ShareVisit } from "@/lib/client/live/live-session";
import { useLive } from "@/lib/client/live/use-live";
import { parsePreviewToken } from "@/lib/domain/share-paths";

export function SharedHeader({ visit }: { visit: ShareVisit }): ReactNode {
  const { link, token } = visit;
  const title = useLive((state) => state.session.title);
  useEffect(() => {
    document.title = `${title} · Skein`;
    // The page of a link that has stopped working keeps nothing of the chat.
    return () => void (document.title = "Skein");
  }, [title]);
  return (
    <header className="flex h-12 shrink-0 items-center gap-2 border-b px-4">
      <span className="me-1">
        <Logo size={20} />
      </span>
      <Breadcrumbs />
      <h1 className="truncate font-semibold">{title}</h1>
      <output className="ms-auto flex shrink-0">
        <LinkStatusBadge visit={visit} />
      </output>
      <InspectButton />
      {link.files.length > 0 && <FilesButton sessionId={link.sessionId} share={token} />}
    </header>
  );
}

function LinkStatusBadge({ visit: { token, link } }: { visit: ShareVisit }): ReactNode {
  const isReconnecting = useLive((state) => state.connection === "reconnecting");
  if (parsePreviewToken(token)) return <Badge icon={ScanEye}>Preview</Badge>;
  if (link.frozenAt !== null) return <Badge icon={Snowflake}>Frozen</Badge>;
  return isReconnecting ? (
    <Badge icon={WifiOff}>Reconnecting</Badge>
  ) : (
    <Badge icon={Radio}>Live</Badge>
  );
}
