import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requirePrincipal } from "@/app/_pages/principal";
import { CapsView } from "@/components/settings/caps/caps-view";

export const metadata: Metadata = { title: "Caps" };

export default async function CapsPage(): Promise<ReactNode> {
  await requirePrincipal("/settings/caps");
  return <CapsView />;
}
