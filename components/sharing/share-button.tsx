import { Share2 } from "lucide-react";
import type { ReactNode } from "react";
import { useIsOwner } from "@/components/shell/shell-context";
import { Button } from "@/components/ui/button";
import { onDemand } from "@/components/ui/on-demand";
import { usePopup } from "@/components/ui/popups";
import type { Session } from "@/lib/domain/session";

const ShareDialog = onDemand(async () => (await import("./share-dialog")).ShareDialog);

/** For the owner, on a chat or on any of its children. */
export function ShareButton({ session }: { session: Session }): ReactNode {
  const [trigger, dialog] = usePopup("dialog");
  if (!useIsOwner(session)) return null;
  return (
    <>
      <Button size="small" {...trigger}>
        <Share2 />
        <span className="max-sm:sr-only">Share</span>
      </Button>
      {dialog && <ShareDialog session={session} {...dialog} />}
    </>
  );
}
