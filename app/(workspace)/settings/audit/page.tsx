import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requirePrincipal } from "@/app/_pages/principal";
import { AuditLog } from "@/components/settings/people/audit-log";

export const metadata: Metadata = { title: "Audit log" };

export default async function AuditPage(): Promise<ReactNode> {
  await requirePrincipal("/settings/audit");
  return <AuditLog />;
}
