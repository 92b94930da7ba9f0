"use client";

import { SearchX, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { PageHeader } from "@/components/shell/page-header";
import { useTitle } from "@/components/shell/use-title";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

const REASONS = {
  missing: {
    icon: SearchX,
    title: "Chat not found",
    text: "It may have been deleted, or it is not open to you.",
  },
  deleted: { icon: Trash2, title: "This chat was deleted", text: "Its work has been stopped." },
};

export function SessionUnavailable({ why }: { why: keyof typeof REASONS }): ReactNode {
  useTitle(REASONS[why].title);
  return (
    <>
      <PageHeader />
      <EmptyState heading="h1" {...REASONS[why]}>
        <ButtonLink href="/">Start a new chat</ButtonLink>
      </EmptyState>
    </>
  );
}
