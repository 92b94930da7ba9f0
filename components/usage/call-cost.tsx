import type { ReactNode } from "react";
import { formatCost, formatTokens } from "@/lib/client/format";
import { addUsage, countsOf, NO_USAGE, tokensOf, type CallUsage } from "@/lib/domain/usage";

/** What one reply took. */
export function CallCost({ call }: { call: CallUsage }): ReactNode {
  if (tokensOf(call) === 0) return null;
  const usage = addUsage(NO_USAGE, countsOf(call));
  return (
    <p className="ms-2 flex min-w-0 gap-3 text-xs whitespace-nowrap text-muted">
      <span className="truncate">{call.model}</span>
      <span>{formatTokens(usage)}</span>
      <span>{formatCost(usage)}</span>
    </p>
  );
}
