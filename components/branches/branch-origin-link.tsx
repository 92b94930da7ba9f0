import { GitBranch } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { useVersions } from "@/lib/client/api/branches";
import { sessionHref } from "@/lib/client/browser/hrefs";

/** Where a branch came from. */
export function BranchOriginLink({ chatId }: { chatId: string }): ReactNode {
  const { isBranch, origin } = useVersions(chatId, true) ?? {};
  if (!isBranch) return null;
  if (!origin) {
    return (
      <Badge icon={GitBranch} title="Its original has been deleted, or is closed to you.">
        Branch
      </Badge>
    );
  }
  return (
    <ButtonLink
      href={sessionHref(origin.id, origin.seq)}
      variant="ghost"
      size="small"
      title={`Branched from “${origin.title}”`}
    >
      <GitBranch />
      <span className="max-w-48 truncate max-lg:sr-only">Branched from {origin.title}</span>
    </ButtonLink>
  );
}
