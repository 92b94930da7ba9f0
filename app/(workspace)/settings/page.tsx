import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requirePrincipal } from "@/app/_pages/principal";
import { ModelsView } from "@/components/settings/models/models-view";

export const metadata: Metadata = { title: "Settings" };

export default async function SettingsPage(): Promise<ReactNode> {
  await requirePrincipal("/settings");
  return <ModelsView />;
}
