import { Unlink } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyPage } from "@/components/ui/empty-state";

/** The same for every cause, so that it tells a stranger nothing. */
export function InvalidShareLink(): ReactNode {
  return (
    <EmptyPage
      icon={Unlink}
      title="This link does not work"
      text="It may have expired, or been revoked or suspended. Ask whoever sent it for a new one."
    />
  );
}
