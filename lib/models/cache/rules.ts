import { isOpenRouter, type ModelEndpoint } from "../endpoint";

/** The field that marks the end of a prefix to cache. */
export type BreakpointField = "cache_control" | "prompt_cache_breakpoint";

/** How a provider caches prompts, as it documents that. */
export interface CacheRules {
  /** A shorter prefix is not cached. */
  minTokens: number;
  /** How long a prefix is kept after its last use, at the least. */
  lifetimeMs: number;
  /** Absent if it finds any prefix by itself. */
  breakpoint?: BreakpointField;
  /** Unless it is told not to, it puts a breakpoint of its own at the end of a request. */
  marksEnd?: true;
  /** Whether it takes a `prompt_cache_key`, and whether a busy one must be split into several. */
  key?: "whole" | "split";
}

const MINUTE_MS = 60_000;

/** The first match holds. Gateways write a version with a dot. */
const CLAUDE_MIN_TOKENS: [model: RegExp, tokens: number][] = [
  [/opus-4[.-][56]|haiku-4/, 4_096],
  [/opus-4[.-]7|haiku-3|3([.-]5)?-haiku/, 2_048],
  [/claude-3|(opus|sonnet)-4|sonnet-5(?![.-]\d\b)|^(?!.*claude)/, 1_024],
];
const LATEST_CLAUDE_MIN_TOKENS = 512;

const OPENAI_MODEL = /(^|[/.])(gpt-\d|o\d)/;
const OPENAI_HOST = /^api\.openai\.com$|\.openai\.azure\.com$/;
/** From GPT-5.6 on, only a prefix that ends at a breakpoint is found. Earlier models refuse one. */
const TAKES_BREAKPOINTS = /gpt-(5\.([6-9]|\d\d)|[6-9])/;
const QWEN_AT_ALIBABA = /^qwen\/.*-(max|plus|flash)/;

/** Undefined for a model whose rules are unknown. Many servers refuse a field that they do not know. */
export function cacheRulesFor(endpoint: ModelEndpoint, modelId: string): CacheRules | undefined {
  const { protocol, url } = endpoint;
  const isRouted = isOpenRouter(endpoint);
  const usual = { minTokens: 1_024, lifetimeMs: 5 * MINUTE_MS };
  const isClaude = modelId.includes("claude") && (isRouted || protocol === "chat-completions");
  if (protocol === "anthropic" || isClaude) {
    const [, minTokens = LATEST_CLAUDE_MIN_TOKENS] =
      CLAUDE_MIN_TOKENS.find(([model]) => model.test(modelId)) ?? [];
    // Responses has no `cache_control` on a block, so OpenRouter translates OpenAI's field.
    const breakpoint = protocol === "responses" ? "prompt_cache_breakpoint" : "cache_control";
    // By the key, OpenRouter keeps requests with the one provider that has their prefix.
    return { ...usual, minTokens, breakpoint, key: isRouted ? "whole" : undefined };
  }
  if (protocol === "google" || (protocol === "chat-completions" && modelId.includes("gemini"))) {
    const minTokens = modelId.includes("gemini-2") ? 2_048 : 4_096;
    return { minTokens, lifetimeMs: 3 * MINUTE_MS, key: isRouted ? "whole" : undefined };
  }
  if (TAKES_BREAKPOINTS.test(modelId)) {
    const lifetimeMs = 30 * MINUTE_MS;
    return {
      ...usual,
      lifetimeMs,
      breakpoint: "prompt_cache_breakpoint",
      marksEnd: true,
      key: "whole",
    };
  }
  if (isRouted && protocol === "chat-completions" && QWEN_AT_ALIBABA.test(modelId)) {
    return { ...usual, breakpoint: "cache_control", key: "whole" };
  }
  const isOpenAi = OPENAI_MODEL.test(modelId) || OPENAI_HOST.test(url.host);
  return isOpenAi || isRouted || protocol === "responses" ? { ...usual, key: "split" } : undefined;
}
