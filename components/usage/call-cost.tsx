import type { ReactNode } from "react";
import { formatCost, formatTokens } from "@/lib/client/text/format";
import { addUsage, usageCountsOf, NO_USAGE, totalTokens, type CallUsage } from "@/lib/domain/usage";

/** What one reply took. */
export function CallCost({ call }: { call: CallUsage }): ReactNode {
  if (totalTokens(call) === 0) return null;
  const usage = addUsage(NO_USAGE, usageCountsOf(call));
  return (
    <p className="ms-2 flex min-w-0 gap-3 text-xs whitespace-nowrap text-muted">
      <span className="truncate">{call.model}</span>
      <span className="max-sm:hidden">{formatTokens(usage)}</span>
      <span>{formatCost(usage)}</span>
    </p>
  );
}
