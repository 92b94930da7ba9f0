import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requirePrincipal } from "@/app/_pages/principal";
import { Tools } from "@/components/settings/tools/tools";
import { currentSkein } from "@/lib/host/current";

export const metadata: Metadata = { title: "Tools" };

export default async function ToolsPage(): Promise<ReactNode> {
  await requirePrincipal("/settings/tools");
  return <Tools startsPrograms={(await currentSkein()).startsPrograms} />;
}
