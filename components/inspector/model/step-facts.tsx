import { CircleAlert, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { formatCost, formatElapsed, formatExactCount } from "@/lib/client/text/format";
import type { InspectedStep } from "@/lib/domain/steps";
import { addUsage, usageCountsOf, NO_USAGE, type CallUsage } from "@/lib/domain/usage";
import { pluralize } from "@/lib/util/text";

type Fact = [name: string, value: string, detail?: string | false];

/** Shorter than this, the time around a call's last attempt is not worth a mention. */
const LEAST_WAIT_MS = 50;

export function StepFacts({ step }: { step: InspectedStep }): ReactNode {
  const { kind, usage, latencyMs, startedAt, endedAt, errors, request } = step;
  const waitedMs = endedAt - startedAt - latencyMs;
  const facts: Fact[] = [
    ...(usage ? factsOf(usage) : []),
    [
      "Latency",
      formatElapsed(latencyMs),
      waitedMs >= LEAST_WAIT_MS && `after ${formatElapsed(waitedMs)} of waits`,
    ],
  ];
  const about = [
    request.model,
    request.effort && `${request.effort} effort`,
    request.temperature !== undefined && `temperature ${request.temperature}`,
    request.webSearch && "the provider's web search",
    new Date(startedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" }),
  ];
  return (
    <div className="flex flex-col gap-3">
      <p className="text-xs text-muted wrap-anywhere">{about.filter(Boolean).join(" · ")}</p>
      <dl className="grid grid-cols-3 gap-x-4 gap-y-2 tabular-nums @lg:grid-cols-5">
        {facts.map(([name, value, detail]) => (
          <div key={name}>
            <dt className="text-xs text-muted">{name}</dt>
            <dd className="text-base font-medium">{value}</dd>
            {detail && <dd className="text-xs text-muted">{detail}</dd>}
          </div>
        ))}
      </dl>
      {kind === "lost" && (
        <Callout tone="warn" icon={CircleAlert}>
          {errors.length === 0
            ? "This call was stopped before its reply was whole."
            : `${pluralize(errors.length, "attempt")} failed: ${errors.at(-1)}`}
        </Callout>
      )}
      {kind !== "lost" && errors.length > 0 && (
        <Callout tone="plain" icon={RotateCcw}>
          It was answered after {pluralize(errors.length, "failed attempt")}: {errors.at(-1)}
        </Callout>
      )}
    </div>
  );
}

function factsOf(usage: CallUsage): Fact[] {
  const { inputTokens, outputTokens, cachedTokens = 0, cacheWriteTokens, reasoningTokens } = usage;
  const count = (tokens: number): string => (usage.estimated ? "~" : "") + formatExactCount(tokens);
  const share = Math.round((cachedTokens / (inputTokens || 1)) * 100);
  const written = cacheWriteTokens ? `, ${count(cacheWriteTokens)} written` : "";
  return [
    ["Tokens in", count(inputTokens)],
    [
      "From cache",
      usage.estimated ? "Unknown" : `${share}%`,
      !usage.estimated && `${count(cachedTokens)} read${written}`,
    ],
    ["Tokens out", count(outputTokens), !!reasoningTokens && `${count(reasoningTokens)} reasoning`],
    [
      "Cost",
      usage.cost === null ? "Unknown" : formatCost(addUsage(NO_USAGE, usageCountsOf(usage)))!,
    ],
  ];
}
