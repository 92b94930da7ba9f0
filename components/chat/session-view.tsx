"use client";

import { type ReactNode, useEffect, useState } from "react";
import { ChildSummary } from "@/components/children/child-summary";
import { WithInspector } from "@/components/inspector/inspector";
import { useShell } from "@/components/shell/shell-context";
import { Markdown } from "@/components/ui/markdown";
import { ProseContext } from "@/components/ui/prose";
import { useAutoMarkRead } from "@/lib/client/api/chats";
import { useChatListStore } from "@/lib/client/live/chat-list-store";
import { LiveContext, useFollowedSession, useLive } from "@/lib/client/live/use-live";
import type { Session } from "@/lib/domain/session";
import { ComposerDock } from "./composer-dock";
import { ScrollController } from "./scroll-controller";
import { SessionHeader } from "./session-header";
import { SessionUnavailable } from "./session-unavailable";
import { Transcript } from "./transcript";

/** The page of a chat or of a child. */
export function SessionView({ initial }: { initial: Session }): ReactNode {
  const { setOpenChatId } = useShell();
  useEffect(() => {
    setOpenChatId(initial.rootId);
    return () => setOpenChatId(null);
  }, [setOpenChatId, initial.rootId]);

  return (
    <LiveContext value={useFollowedSession(initial)}>
      <ProseContext value={Markdown}>
        <Layout />
      </ProseContext>
    </LiveContext>
  );
}

function Layout(): ReactNode {
  const connection = useLive((state) => state.connection);
  const id = useLive((state) => state.session.id);
  const rootId = useLive((state) => state.session.rootId);
  // A page is live only while it is shown.
  useAutoMarkRead(id, rootId, connection === "live");
  const [scroller] = useState(() => new ScrollController());
  // A hidden tab has no stream of its own, but still follows the list of chats.
  const isGone = useChatListStore((list) => list.updates.get(rootId) === null);
  if (connection === "deleted") return <SessionUnavailable why="deleted" />;
  if (connection === "missing" || isGone) return <SessionUnavailable why="missing" />;
  const isStale = connection === "reconnecting";
  return (
    <div data-stale={isStale || undefined} className="flex min-h-0 flex-1 flex-col">
      <SessionHeader />
      <WithInspector>
        <ChildSummary />
        <Transcript scroller={scroller} />
        <ComposerDock onSend={scroller.follow} />
      </WithInspector>
    </div>
  );
}
