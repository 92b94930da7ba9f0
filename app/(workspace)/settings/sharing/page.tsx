import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requirePrincipal } from "@/app/_pages/principal";
import { SharingSettings } from "@/components/sharing/sharing-settings";

export const metadata: Metadata = { title: "Sharing" };

export default async function SharingPage(): Promise<ReactNode> {
  await requirePrincipal("/settings/sharing");
  return <SharingSettings />;
}
