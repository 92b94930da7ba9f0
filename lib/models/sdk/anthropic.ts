import { createAnthropic, type AnthropicProviderOptions } from "@ai-sdk/anthropic";
import type { LanguageModelV3Prompt } from "@ai-sdk/provider";
import { isJsonObject } from "@/lib/util/json";
import type { SdkDialect, CallSettings } from "./dialect";

const BUDGET_TOKENS = { low: 2_048, medium: 8_192, high: 24_576 };
const MAX_SEARCHES_PER_CALL = 5;

/** Claude up to 4.5, and other makers' models, think within a budget. Later ones take an effort. */
const TAKES_BUDGET = /^(?!.*claude)|claude-3|claude-[a-z]+-4(-[015])?(-\d{8}|@|$)/;

const DELTA_FIELDS = new Map<unknown, string>([
  ["text_delta", "text"],
  ["thinking_delta", "thinking"],
]);

export const dialect: SdkDialect = {
  versionPath: "/v1",
  webSearch: {
    type: "provider",
    id: "anthropic.web_search_20250305",
    name: "web_search",
    args: { maxUses: MAX_SEARCHES_PER_CALL },
  },
  needsSourceList: true,
  breakpoint: { anthropic: { cacheControl: { type: "ephemeral" } } },
  model: (access, modelId) => createAnthropic(access)(modelId),
  options: (prompt, settings) => ({
    prompt,
    providerOptions: { anthropic: thinkingFor(prompt, settings) },
  }),
  classifyEnd: ({ type }) => (type === "message_stop" ? "last" : undefined),
  findDelta({ type, index, delta }) {
    if (type !== "content_block_delta" || !isJsonObject(delta)) return undefined;
    const field = DELTA_FIELDS.get(delta.type);
    return field ? { block: JSON.stringify([field, index]), holder: delta, field } : undefined;
  },
};

function thinkingFor(
  prompt: LanguageModelV3Prompt,
  { modelId, effort }: CallSettings,
): Pick<AnthropicProviderOptions, "effort" | "thinking"> {
  if (!effort) return {};
  if (!TAKES_BUDGET.test(modelId))
    return { effort, thinking: { type: "adaptive", display: "summarized" } };
  if (isInUnsignedTurn(prompt)) return {};
  return { thinking: { type: "enabled", budgetTokens: BUDGET_TOKENS[effort] } };
}

/** A run of tool calls that did not open with thinking, such as another model's, cannot go on with it. */
function isInUnsignedTurn(prompt: LanguageModelV3Prompt): boolean {
  let opening: string | undefined;
  for (const [at, message] of prompt.entries()) {
    if (message.role !== "assistant") continue;
    opening = prompt[at + 1]?.role === "tool" ? (opening ?? message.content[0]?.type) : undefined;
  }
  return opening !== undefined && opening !== "reasoning";
}
