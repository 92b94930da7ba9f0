"use client";

import { type ReactNode, useState } from "react";
import { PauseBanner } from "@/components/chat/pause-banner";
import { ScrollController } from "@/components/chat/scroll-controller";
import { Transcript } from "@/components/chat/transcript";
import { ChildSummary } from "@/components/children/child-summary";
import { ChildrenBar } from "@/components/children/children-bar";
import { WithInspector } from "@/components/inspector/inspector";
import { type ShellContextValue, ShellContext } from "@/components/shell/shell-context";
import { MarkdownInBrowser, MarkdownOnDemand, ProseContext } from "@/components/ui/prose";
import type { ShareVisit } from "@/lib/client/live/live-session";
import { LiveContext, useFollowedSession, useLive } from "@/lib/client/live/use-live";
import type { TeamRole } from "@/lib/domain/principal";
import { hasHeavyText } from "./heavy-text";
import { InvalidShareLink } from "./invalid-share-link";
import { SharedFooter } from "./shared-footer";
import { SharedHeader } from "./shared-header";

/** Whoever they are, the chat's components offer a visitor no control. */
const READ_ONLY: ShellContextValue = {
  principal: {
    kind: "person",
    id: "visitor",
    name: "Visitor",
    role: "viewer",
    isFirstAdmin: false,
  },
  canWrite: false,
  canManage: false,
  maxUploadBytes: 0,
  showDrawer() {},
  showShortcuts() {},
  setOpenChatId() {},
};

interface Props {
  visit: ShareVisit;
  /** Null if the visitor is not signed in. */
  role: TeamRole | null;
}

/** The page of a share link: the chat's own transcript and cards, fed by the link's events. */
export function SharedView({ visit, role }: Props): ReactNode {
  const [isHeavy] = useState(() => hasHeavyText(visit.snapshot));
  return (
    <ShellContext value={READ_ONLY}>
      <LiveContext value={useFollowedSession(visit.snapshot.session, visit)}>
        <ProseContext value={isHeavy ? MarkdownInBrowser : MarkdownOnDemand}>
          <Layout visit={visit} role={role} />
        </ProseContext>
      </LiveContext>
    </ShellContext>
  );
}

function Layout({ visit, role }: Props): ReactNode {
  const connection = useLive((state) => state.connection);
  const session = useLive((state) => state.session);
  const isFrozen = visit.link.frozenAt !== null;
  // Work under way is watched at its end. Anything else is read from its start.
  const [scroller] = useState(
    () => new ScrollController(visit.snapshot.next !== null || (session.busy && !isFrozen)),
  );
  if (["signed-out", "missing", "deleted"].includes(connection)) return <InvalidShareLink />;
  return (
    <main
      data-stale={isFrozen || connection === "reconnecting" || undefined}
      className="isolate flex h-dvh flex-col overflow-clip"
    >
      <SharedHeader visit={visit} />
      <WithInspector>
        <ChildSummary />
        <Transcript scroller={scroller} />
        <div className="column flex shrink-0 flex-col gap-2 pb-3 md:pb-4">
          <PauseBanner session={session} />
          <ChildrenBar />
          <SharedFooter visit={visit} role={role} />
        </div>
      </WithInspector>
    </main>
  );
}
