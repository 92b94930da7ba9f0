import { CircleDollarSign } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { onDemand } from "@/components/ui/on-demand";
import { Panel, usePopup } from "@/components/ui/popups";
import { formatCost, formatCount, formatTokens } from "@/lib/client/text/format";
import { totalTokens, type Usage } from "@/lib/domain/usage";

const UsageBreakdown = onDemand(async () => (await import("./breakdown")).UsageBreakdown);

/** What a session and its descendants have used, which opens to each one's share. */
export function ChatCost({ usage }: { usage: Usage }): ReactNode {
  const [trigger, panel] = usePopup("dialog");
  if (totalTokens(usage) === 0) return null;
  const figure = usage.knownCost > 0 ? formatCost(usage) : formatTokens(usage, formatCount);
  return (
    <>
      <Button
        variant="ghost"
        size="small"
        aria-label={`Usage: ${figure}`}
        className="font-normal tabular-nums"
        {...trigger}
      >
        <CircleDollarSign className="sm:hidden" />
        <span className="max-sm:hidden">{figure}</span>
      </Button>
      {panel && (
        <Panel {...panel} label="Usage">
          <UsageBreakdown />
        </Panel>
      )}
    </>
  );
}
