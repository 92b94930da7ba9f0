"use client";

import { PanelLeft } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { useWorkspace } from "./workspace";

/** The bar at the top of a page. With nothing to say, it is there only to open a phone's drawer. */
export function PageHeader({ children }: { children?: ReactNode }): ReactNode {
  const { showDrawer } = useWorkspace();
  return (
    <header
      className={`flex h-12 shrink-0 items-center gap-2 ps-2 pe-4 md:ps-4 ${children ? "border-b" : "md:hidden"}`}
    >
      <IconButton
        icon={PanelLeft}
        label="Open sidebar"
        className="md:hidden"
        onClick={() => showDrawer(true)}
      />
      {children}
    </header>
  );
}
