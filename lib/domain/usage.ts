import type { Usage } from "./session";

export const NO_USAGE: Usage = { calls: 0, inputTokens: 0, outputTokens: 0, cost: null };

export function withCall(total: Usage, call: Pick<Usage, "inputTokens" | "outputTokens">): Usage {
  return {
    calls: total.calls + 1,
    inputTokens: total.inputTokens + call.inputTokens,
    outputTokens: total.outputTokens + call.outputTokens,
    cost: total.cost,
  };
}

export function tokensOf(usage: Usage): number {
  return usage.inputTokens + usage.outputTokens;
}
