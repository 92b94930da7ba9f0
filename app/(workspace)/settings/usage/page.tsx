import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requirePrincipal } from "@/app/_pages/principal";
import { TeamUsage } from "@/components/usage/team-usage";

export const metadata: Metadata = { title: "Usage" };

export default async function UsagePage(): Promise<ReactNode> {
  await requirePrincipal("/settings/usage");
  return <TeamUsage />;
}
