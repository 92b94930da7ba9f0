import type { ReactNode } from "react";
import { formatCost, formatTokens } from "@/lib/client/format";
import { addUsage, countsOf, NO_USAGE, tokensOf, type CallUsage } from "@/lib/domain/usage";

/** What one reply took. Where there is a mouse, it lies between two rows until it is pointed at. */
export function CallCost({ call }: { call: CallUsage }): ReactNode {
  if (tokensOf(call) === 0) return null;
  const usage = addUsage(NO_USAGE, countsOf(call));
  return (
    <p className="flex max-w-full gap-3 text-xs whitespace-nowrap text-muted group-hover/row:opacity-100 pointer-fine:absolute pointer-fine:-bottom-1.5 pointer-fine:opacity-0">
      <span className="truncate">{call.model}</span>
      <span>{formatTokens(usage)}</span>
      <span>{formatCost(usage)}</span>
    </p>
  );
}
