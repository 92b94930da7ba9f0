import { ChevronLeft, ChevronRight, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button, ButtonLink } from "@/components/ui/button";
import { forksAt, useVersions } from "@/lib/client/api/branches";
import { sessionHref } from "@/lib/client/browser/hrefs";
import { useLive } from "@/lib/client/live/use-live";
import type { BranchPoint } from "@/lib/domain/branches";

/** With no more rows than this after it, a fork is in view at the end of its chat. */
const NEAR_END_ROWS = 3;

/** The way to the other versions of the message at `seq`, if it has any. */
export function VersionSteppers({ chatId, seq }: { chatId: string; seq: number }): ReactNode {
  const forks = useVersions(chatId, false)?.forks ?? [];
  const messages = useLive((state) => forks.length > 0 && (state.excerpt ?? state).messages);
  if (!messages) return null;
  const isNearEnd = messages.at(-1)!.seq! - seq <= NEAR_END_ROWS;
  return forksAt(seq, forks, messages).map((fork) => (
    <VersionStepper
      key={fork.afterSeq}
      fork={fork}
      // The row after the fork may be a hidden one.
      landing={isNearEnd ? null : Math.min(seq, fork.afterSeq + 2)}
    />
  ));
}

function VersionStepper({
  fork,
  landing,
}: {
  fork: BranchPoint;
  landing: number | null;
}): ReactNode {
  const { chatIds, current } = fork;
  const step = (id: string | undefined, label: string, Icon: LucideIcon): ReactNode => {
    const look = { variant: "ghost", size: "small", "aria-label": label, title: label } as const;
    return id ? (
      <ButtonLink {...look} href={sessionHref(id, landing)}>
        <Icon />
      </ButtonLink>
    ) : (
      <Button {...look} disabled>
        <Icon />
      </Button>
    );
  };
  return (
    <div className="flex items-center text-xs text-muted tabular-nums">
      {step(chatIds[current - 1], "Previous version", ChevronLeft)}
      <span>
        <span className="sr-only">Version </span>
        {current + 1} of {chatIds.length}
      </span>
      {step(chatIds[current + 1], "Next version", ChevronRight)}
    </div>
  );
}
