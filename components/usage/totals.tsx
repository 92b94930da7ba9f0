import type { ReactNode } from "react";
import { formatCost, formatDollars, formatExactCount } from "@/lib/client/text/format";
import { totalTokens, type Usage } from "@/lib/domain/usage";
import { pluralize } from "@/lib/util/text";

/** Breaks a usage total into its parts, and notes what is uncertain about it. */
export function UsageTotals({ usage }: { usage: Usage }): ReactNode {
  const {
    inputTokens,
    cachedTokens,
    outputTokens,
    reasoningTokens,
    unpricedCalls,
    estimatedCalls,
    cacheSavings,
  } = usage;
  const figures = [
    ["Cost", formatCost(usage) ?? "None", pluralize(usage.calls, "call")],
    ["Input tokens", formatExactCount(inputTokens), `${formatExactCount(cachedTokens)} cached`],
    [
      "Output tokens",
      formatExactCount(outputTokens),
      `${formatExactCount(reasoningTokens)} reasoning`,
    ],
  ];
  if (cacheSavings !== 0) {
    const name = cacheSavings > 0 ? "Cache saved" : "Cache added";
    figures.splice(1, 0, [name, formatDollars(Math.abs(cacheSavings)), "net of cache writes"]);
  }
  return (
    <div className="@container flex flex-col gap-2">
      <dl className="grid grid-cols-2 gap-3 @lg:grid-flow-col @lg:grid-cols-none tabular-nums">
        {figures.map(([name, value, detail]) => (
          <div key={name}>
            <dt className="text-xs text-muted">{name}</dt>
            <dd className="text-base font-semibold">{value}</dd>
            <dd className="text-xs text-muted">{detail}</dd>
          </div>
        ))}
      </dl>
      {unpricedCalls + estimatedCalls > 0 && (
        <p className="text-xs text-muted">
          {unpricedCalls > 0 &&
            `The price of ${pluralize(unpricedCalls, "call")} is unknown. An admin can set one for later calls in Settings. `}
          {estimatedCalls > 0 &&
            `The tokens of ${pluralize(estimatedCalls, "call")} are estimated, as the endpoint gave no count.`}
        </p>
      )}
    </div>
  );
}

export interface UsageShare {
  key: string;
  name: ReactNode;
  usage: Usage;
}

/** Who or what a total is made of. */
export function UsageShares({
  heading,
  shares,
}: {
  heading: string;
  shares: UsageShare[];
}): ReactNode {
  return (
    <table className="w-full tabular-nums">
      <thead className="text-xs text-muted">
        <tr className="*:pb-1.5 *:font-medium">
          <th scope="col" className="text-start">
            {heading}
          </th>
          <th scope="col" className="ps-4 text-end">
            Tokens
          </th>
          <th scope="col" className="ps-4 text-end">
            Cost
          </th>
        </tr>
      </thead>
      <tbody>
        {shares.map(({ key, name, usage }) => (
          <tr key={key} className="border-t *:py-1.5">
            <th scope="row" className="w-full text-start font-normal wrap-anywhere normal-nums">
              {name}
            </th>
            <td className="ps-4 text-end whitespace-nowrap text-soft">
              {formatExactCount(totalTokens(usage))}
            </td>
            <td className="ps-4 text-end whitespace-nowrap">{formatCost(usage)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
