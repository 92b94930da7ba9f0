import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyPage } from "@/components/ui/empty-state";

export default function NotFound(): ReactNode {
  return (
    <EmptyPage icon={Compass} title="Page not found" text="There is nothing at this address.">
      <ButtonLink href="/">Go to Skein</ButtonLink>
    </EmptyPage>
  );
}
