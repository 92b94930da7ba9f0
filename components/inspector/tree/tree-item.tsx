import { ChevronRight } from "lucide-react";
import { memo, type ReactNode } from "react";
import { useElapsed } from "@/components/children/child-facts";
import { ThreadCount } from "@/components/comments/thread-count";
import { StatusIcon, StatusLabel } from "@/components/ui/status";
import { summarizeError } from "@/lib/client/inspector/failure-causes";
import { summarizeResult } from "@/lib/client/inspector/result-summary";
import type { TreeRow } from "@/lib/client/inspector/tree-rows";
import { useLive } from "@/lib/client/live/use-live";
import { formatCost, formatCount } from "@/lib/client/text/format";
import type { Card } from "@/lib/domain/session";
import { totalTokens } from "@/lib/domain/usage";
import { firstChars } from "@/lib/util/text";

const INDENT_PX = 16;
const LABEL_START_PX = 44;
const MAX_GIST_CHARS = 160;

interface Props extends Omit<TreeRow, "place" | "siblings"> {
  /** Its label then has a line to itself. */
  isNarrow: boolean;
}

const FIGURE = "text-end text-xs text-muted tabular-nums";

export const TreeItem = memo(function TreeItem({
  card,
  level,
  isExpanded,
  hiddenIds = [],
  isMatch,
  isNarrow,
}: Props): ReactNode {
  const indent = (level - 1) * INDENT_PX;
  return (
    <div
      className={`grid h-full content-center items-center gap-x-2 ps-1 pe-3 whitespace-nowrap ${isNarrow ? "grid-cols-[minmax(0,1fr)_auto_auto]" : "grid-cols-[min(44%,24rem)_minmax(0,1fr)_3.25rem_4rem]"}`}
    >
      <div
        className={`flex items-center ${isNarrow ? "col-span-full" : ""}`}
        style={{ paddingInlineStart: indent }}
      >
        <span
          data-twisty={isExpanded === undefined ? undefined : ""}
          className="relative -my-1.5 grid h-8 w-5 shrink-0 place-items-center text-muted touch:after:absolute touch:after:-inset-x-3 touch:after:top-0 touch:after:h-11"
        >
          {isExpanded !== undefined && (
            <ChevronRight className={`size-3.5 ${isExpanded ? "rotate-90" : ""}`} />
          )}
        </span>
        <StatusIcon status={card.status} />
        <span
          dir="auto"
          title={card.label}
          className={`ms-2 truncate ${isMatch ? "font-medium" : "text-muted"}`}
        >
          {card.label}
        </span>
        <ThreadCount sessionIds={[card.id, ...hiddenIds]} className="ms-2" />
      </div>
      <div
        className="truncate text-xs text-muted"
        style={{ paddingInlineStart: isNarrow ? indent + LABEL_START_PX : 0 }}
      >
        <StatusLabel status={card.status} className="me-1" /> <Gist card={card} />
      </div>
      <span className={FIGURE}>
        <Elapsed card={card} />
      </span>
      <span className={FIGURE}>{spendingOf(card)}</span>
    </div>
  );
});

/** What it is doing, or how it ended. */
function Gist({ card }: { card: Card }): ReactNode {
  const activity = useLive((state) => state.subtree.progress.get(card.id)?.activity);
  const text = activity ?? (summarizeError(card) || summarizeResult(card));
  return firstChars(text, MAX_GIST_CHARS);
}

function Elapsed({ card }: { card: Card }): ReactNode {
  return useElapsed(card);
}

/** Money where the price is known, and otherwise tokens. */
function spendingOf({ usage }: Card): string | null {
  if (usage.knownCost > 0) return formatCost(usage);
  return totalTokens(usage) > 0 ? `${formatCount(totalTokens(usage))} tok` : null;
}
