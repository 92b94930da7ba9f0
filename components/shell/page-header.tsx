"use client";

import { PanelLeft } from "lucide-react";
import { type ReactNode, useId } from "react";
import { IconButton } from "@/components/ui/button";
import { useChatListStore } from "@/lib/client/live/chat-list-store";
import { useShell } from "./shell-context";

/** The bar at the top of a page. With nothing to say, it is there only to open a phone's drawer. */
export function PageHeader({ children }: { children?: ReactNode }): ReactNode {
  const { showDrawer } = useShell();
  const attentionCount = useChatListStore((list) => list.attentionCount);
  const countId = useId();
  return (
    <header
      className={`flex h-12 shrink-0 items-center gap-2 ps-2 pe-4 max-sm:gap-1 max-sm:px-1 md:ps-4 touch:h-14 ${children ? "border-b" : "md:hidden"}`}
    >
      <div className="relative flex md:hidden">
        <IconButton
          icon={PanelLeft}
          label="Open sidebar"
          aria-describedby={attentionCount > 0 ? countId : undefined}
          onClick={() => showDrawer(true)}
        />
        {attentionCount > 0 && (
          <span
            id={countId}
            className="pointer-events-none absolute -end-1 -top-0.5 touch:end-0 touch:top-0.5 min-w-4 rounded-full bg-accent px-1 text-center text-xs font-medium text-canvas"
          >
            {attentionCount}
            <span className="sr-only"> with news for you</span>
          </span>
        )}
      </div>
      {children}
    </header>
  );
}
