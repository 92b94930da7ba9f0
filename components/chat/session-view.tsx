"use client";

import { type ReactNode, useEffect, useState } from "react";
import { ChildSummary } from "@/components/children/child-summary";
import { WithInspector } from "@/components/inspector/inspector";
import { useWorkspace } from "@/components/shell/workspace";
import { useReading } from "@/lib/client/chats";
import { Markdown } from "@/components/ui/markdown";
import { ProseContext } from "@/components/ui/prose";
import { LiveContext, useFollowedSession, useLive } from "@/lib/client/use-live";
import type { Session } from "@/lib/domain/session";
import { Dock } from "./dock";
import { Gone } from "./gone";
import { Scroller } from "./scroller";
import { SessionHeader } from "./session-header";
import { Transcript } from "./transcript";

/** The page of a chat or of a child. */
export function SessionView({ initial }: { initial: Session }): ReactNode {
  const { setOpenChatId } = useWorkspace();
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
  const isChat = useLive((state) => state.session.parentId === null);
  // A page is live only while it is shown.
  useReading(id, isChat && connection === "live");
  const [scroller] = useState(() => new Scroller());
  if (connection === "missing" || connection === "deleted") return <Gone why={connection} />;
  const isStale = connection === "reconnecting" || connection === "signed-out";
  return (
    <div data-stale={isStale || undefined} className="flex min-h-0 flex-1 flex-col">
      <SessionHeader />
      <WithInspector>
        <ChildSummary />
        <Transcript scroller={scroller} />
        <Dock onSend={scroller.follow} />
      </WithInspector>
    </div>
  );
}
