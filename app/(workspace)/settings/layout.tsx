import type { ReactNode } from "react";
import { findPrincipal } from "@/app/_pages/principal";
import { SettingsFrame } from "@/components/settings/frame";

export default async function SettingsLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  return (await findPrincipal()) ? <SettingsFrame>{children}</SettingsFrame> : children;
}
