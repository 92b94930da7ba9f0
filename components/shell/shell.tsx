"use client";

import { Dialog } from "@base-ui/react/dialog";
import { type ReactNode, useMemo, useState } from "react";
import { BACKDROP } from "@/components/ui/surfaces";
import type { Principal } from "@/lib/domain/principal";
import { Sidebar } from "./sidebar";
import { type Workspace, WorkspaceContext } from "./workspace";

/** The sidebar and the page beside it. On a phone the sidebar is a drawer. */
export function Shell({
  principal,
  children,
}: {
  principal: Principal;
  children: ReactNode;
}): ReactNode {
  const [drawerShown, showDrawer] = useState(false);
  const [openChatId, setOpenChatId] = useState<string | null>(null);
  const workspace = useMemo((): Workspace => {
    const role = principal.kind === "person" ? principal.role : "admin";
    const rights = { canWrite: role !== "viewer", canManage: role === "admin" };
    return { principal, ...rights, showDrawer, setOpenChatId };
  }, [principal]);

  return (
    <WorkspaceContext value={workspace}>
      <div className="isolate flex h-dvh overflow-clip">
        <a
          href="#content"
          className="fixed start-2 top-2 z-10 rounded-lg bg-raised px-3 py-2 shadow-float not-focus:sr-only"
        >
          Skip to content
        </a>
        <aside className="hidden w-64 shrink-0 border-e bg-panel md:block">
          <Sidebar openChatId={openChatId} />
        </aside>
        <main id="content" className="flex min-w-0 flex-1 flex-col">
          {children}
        </main>
      </div>
      <Dialog.Root open={drawerShown} onOpenChange={showDrawer}>
        <Dialog.Portal>
          <Dialog.Backdrop className={BACKDROP} />
          <Dialog.Popup
            aria-label="Sidebar"
            className="fixed inset-y-0 start-0 w-72 border-e bg-panel shadow-float outline-none transition-transform duration-200 data-ending-style:-translate-x-full data-starting-style:-translate-x-full"
          >
            <Sidebar openChatId={openChatId} />
            <Dialog.Close className="sr-only">Close sidebar</Dialog.Close>
          </Dialog.Popup>
        </Dialog.Portal>
      </Dialog.Root>
    </WorkspaceContext>
  );
}
