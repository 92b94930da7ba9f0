import { FlaskConical, WifiOff } from "lucide-react";
import type { ReactNode } from "react";
import { BranchOriginLink } from "@/components/branches";
import { FilesButton } from "@/components/files/files-button";
import { InspectButton } from "@/components/inspector/inspector";
import { ShareButton } from "@/components/sharing/share-button";
import { PageHeader } from "@/components/shell/page-header";
import { useShell } from "@/components/shell/shell-context";
import { useTitle } from "@/components/shell/use-title";
import { ChatAccess } from "@/components/team/chat-access";
import { PresenceAvatars } from "@/components/team/presence";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { ChatCost } from "@/components/usage/chat-cost";
import { isScriptedModel, useModels } from "@/lib/client/api/models";
import { useLive } from "@/lib/client/live/use-live";
import { Breadcrumbs } from "./breadcrumbs";

export function SessionHeader(): ReactNode {
  const session = useLive((state) => state.session);
  const isReconnecting = useLive((state) => state.connection === "reconnecting");
  const { title, treeUsage, parentId } = session;

  useTitle(title);

  return (
    <PageHeader>
      <Breadcrumbs />
      <h1 className="truncate font-semibold">{title}</h1>
      {parentId === null && <BranchOriginLink chatId={session.id} />}
      {isScriptedModel(session.model) && <TourBadge />}
      <div className="ms-auto flex shrink-0 items-center text-xs sm:gap-3 text-muted">
        <output>
          {isReconnecting && (
            <span className="flex animate-late items-center gap-1.5 font-medium text-warn max-sm:fixed max-sm:inset-x-0 max-sm:top-16 max-sm:z-10 max-sm:mx-auto max-sm:w-fit max-sm:rounded-full max-sm:border max-sm:bg-raised max-sm:px-3 max-sm:py-1.5 max-sm:shadow-card">
              <WifiOff className="size-3.5" />
              Reconnecting
            </span>
          )}
        </output>
        <ChatCost usage={treeUsage} />
        <PresenceAvatars />
        <InspectButton />
        <FilesButton sessionId={session.id} />
        {parentId === null && <ChatAccess chat={session} />}
        {!session.trial && <ShareButton session={session} />}
      </div>
    </PageHeader>
  );
}

/** Marks a tour chat, and offers the next step while the server has no real model. */
function TourBadge(): ReactNode {
  const { canManage } = useShell();
  const hasNoModel = useModels().data?.defaultModel === null;
  return (
    <>
      <Badge
        icon={FlaskConical}
        title="The replies come from a script, not an AI. The engine is the real one."
      >
        Scripted
      </Badge>
      {canManage && hasNoModel && (
        <ButtonLink href="/settings" size="small" className="order-last max-sm:hidden">
          Connect a model
        </ButtonLink>
      )}
    </>
  );
}
