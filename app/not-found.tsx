import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function NotFound(): ReactNode {
  return (
    <main className="flex h-dvh">
      <EmptyState icon={Compass} title="Page not found" text="There is nothing at this address.">
        <ButtonLink href="/">Go to Skein</ButtonLink>
      </EmptyState>
    </main>
  );
}
