import { Lock, Users } from "lucide-react";
import type { ReactNode } from "react";
import { useIsOwner } from "@/components/shell/shell-context";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { onDemand } from "@/components/ui/on-demand";
import { Panel, usePopup } from "@/components/ui/popups";
import { isShared, type Session } from "@/lib/domain/session";
import { pluralize } from "@/lib/util/text";

const AccessForm = onDemand(async () => (await import("./access-form")).AccessForm);

function audienceOf({ visibility, memberIds, ownerId }: Session): string {
  if (visibility === "team") return "Whole team";
  const { size } = new Set([ownerId, ...memberIds]);
  return size === 1 ? "Private" : pluralize(size, "person", "people");
}

/** Says who can see a chat. For its owner it is also the way to change that. */
export function ChatAccess({ chat }: { chat: Session }): ReactNode {
  const [trigger, panel] = usePopup("dialog");
  const audience = audienceOf(chat);
  const Icon = isShared(chat) ? Users : Lock;
  if (!useIsOwner(chat)) {
    return (
      <Badge icon={Icon} title="Who can see this chat">
        <span className="max-sm:sr-only">{audience}</span>
      </Badge>
    );
  }
  return (
    <>
      <Button variant="ghost" size="small" aria-label={`People: ${audience}`} {...trigger}>
        <Icon />
        <span className="max-sm:hidden">{audience}</span>
      </Button>
      {panel && (
        <Panel {...panel} label="People in this chat">
          <AccessForm chat={chat} />
        </Panel>
      )}
    </>
  );
}
