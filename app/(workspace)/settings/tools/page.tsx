import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requirePrincipal } from "@/app/_pages/principal";
import { ToolsView } from "@/components/settings/tools/tools-view";
import { currentSkein } from "@/lib/host/current-skein";

export const metadata: Metadata = { title: "Tools" };

export default async function ToolsPage(): Promise<ReactNode> {
  await requirePrincipal("/settings/tools");
  return <ToolsView startsPrograms={(await currentSkein()).canStartProcesses} />;
}
