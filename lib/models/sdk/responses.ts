import { createOpenAI, type OpenAIResponsesProviderOptions } from "@ai-sdk/openai";
import type { SdkDialect } from "./dialect";

const DELTA_TYPES = new Set<unknown>([
  "response.output_text.delta",
  "response.reasoning_summary_text.delta",
]);

export const dialect: SdkDialect = {
  versionPath: "",
  webSearch: { type: "provider", id: "openai.web_search", name: "web_search", args: {} },
  needsSourceList: false,
  // Strict tools have no optional arguments.
  strictTools: false,
  breakpoint: { openai: { promptCacheBreakpoint: { mode: "explicit" } } },
  keepsMessagesApart: true,
  model: (access, modelId) => createOpenAI(access).responses(modelId),
  options(prompt, { effort, quirks, cache }) {
    const openai = {
      // The conversation is ours to keep, so reasoning comes back encrypted and is sent again.
      store: false,
      reasoningEffort: effort,
      // Only verified organisations may ask for a summary.
      reasoningSummary: quirks.has("no-reasoning-summary") ? null : "auto",
      promptCacheKey: cache?.key,
      promptCacheOptions: cache?.writesNothing && { mode: "explicit" },
    } satisfies OpenAIResponsesProviderOptions;
    return { prompt, providerOptions: { openai } };
  },
  classifyEnd: ({ type }) =>
    type === "response.completed" || type === "response.incomplete" ? "last" : undefined,
  findDelta(frame) {
    const { type, item_id, output_index, summary_index } = frame;
    if (!DELTA_TYPES.has(type)) return undefined;
    const block = JSON.stringify([type, item_id, output_index, summary_index]);
    return { block, holder: frame, field: "delta" };
  },
};
