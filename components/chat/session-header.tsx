import { ChevronRight, FlaskConical, WifiOff } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useEffect } from "react";
import { FilesButton } from "@/components/files/files-button";
import { PageHeader } from "@/components/shell/page-header";
import { useWorkspace } from "@/components/shell/workspace";
import { ChatAccess } from "@/components/team/chat-access";
import { Present } from "@/components/team/company";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { sessionHref } from "@/lib/client/addresses";
import { formatTokens } from "@/lib/client/format";
import { isScripted, useModels } from "@/lib/client/models";
import { useLive } from "@/lib/client/use-live";
import { tokensOf } from "@/lib/domain/usage";

export function SessionHeader(): ReactNode {
  const session = useLive((state) => state.session);
  const ancestors = useLive((state) => state.ancestors);
  const isReconnecting = useLive((state) => state.connection === "reconnecting");
  const { title, treeUsage, parentId } = session;

  useEffect(() => {
    document.title = `${title} · Skein`;
  }, [title]);

  return (
    <PageHeader>
      {ancestors.length > 0 && (
        <nav aria-label="Breadcrumbs" className="max-w-1/2 min-w-16 shrink-10">
          <ol className="flex gap-2">
            {ancestors.map((ancestor) => (
              <li
                key={ancestor.id}
                className="flex min-w-0 items-center gap-2 text-muted max-sm:not-last:hidden"
              >
                <Link
                  href={sessionHref(ancestor.id)}
                  prefetch={false}
                  className="truncate rounded py-1 hover:text-ink"
                >
                  {ancestor.title}
                </Link>
                <ChevronRight className="size-3.5" />
              </li>
            ))}
          </ol>
        </nav>
      )}
      <h1 className="truncate font-semibold">{title}</h1>
      {isScripted(session.model) && <Scripted />}
      <div className="ms-auto flex shrink-0 items-center gap-3 text-xs text-muted">
        <output>
          {isReconnecting && (
            <span className="flex animate-late items-center gap-1.5 font-medium text-warn">
              <WifiOff className="size-3.5" />
              Reconnecting
            </span>
          )}
        </output>
        {parentId === null && tokensOf(treeUsage) > 0 && (
          <span
            title="Used by this chat and all its children"
            className="tabular-nums max-sm:hidden"
          >
            {formatTokens(treeUsage)}
          </span>
        )}
        <Present />
        <FilesButton sessionId={session.id} />
        {parentId === null && <ChatAccess chat={session} />}
      </div>
    </PageHeader>
  );
}

/** Marks the tour, and leads on from it while the server has no real model. */
function Scripted(): ReactNode {
  const { canManage } = useWorkspace();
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
