import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requirePrincipal } from "@/app/_pages/principal";
import { SavedWorkflows } from "@/components/workflows/saved-workflows";

export const metadata: Metadata = { title: "Workflows" };

export default async function WorkflowsPage(): Promise<ReactNode> {
  await requirePrincipal("/workflows");
  return <SavedWorkflows />;
}
