import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3Prompt,
  LanguageModelV3ProviderTool,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import type { Effort } from "@/lib/domain/session";
import type { JsonObject } from "@/lib/util/json";
import type { CacheHints } from "../cache/hints";
import type { ToolDefinition } from "../model";
import type { Quirk } from "../quirks";

interface ProviderAccess {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
}

export interface CallSettings {
  modelId: string;
  effort: Effort | undefined;
  quirks: ReadonlySet<Quirk>;
  cache: CacheHints | undefined;
}

/** Locates a frame's text or reasoning delta, which is `holder[field]`. */
interface FrameDelta {
  /** Equal for deltas that continue one another. */
  block: string;
  holder: JsonObject;
  field: string;
}

/** What is particular to one protocol that an AI SDK provider package speaks. */
export interface SdkDialect {
  /** Added to an address that names no version, as the maker's own clients do. */
  versionPath: string;
  webSearch: LanguageModelV3ProviderTool;
  /** Its text holds no links to what a search found. */
  needsSourceList: boolean;
  /** Absent for a protocol that is lenient unless told otherwise. */
  strictTools?: false;
  /** Marks a part as the end of a prefix to cache. */
  breakpoint?: SharedV3ProviderOptions;
  /** Its own breakpoint ends a message, so a user's messages are not joined where ours are set. */
  keepsMessagesApart?: true;
  model(access: ProviderAccess, modelId: string): LanguageModelV3;
  options(prompt: LanguageModelV3Prompt, wishes: CallSettings): LanguageModelV3CallOptions;
  /** Whether a frame completes the reply, and if so, whether more may follow. */
  classifyEnd(frame: JsonObject): "last" | "whole" | undefined;
  /** Returns a delta only if merging this frame into the next one of its block loses nothing. */
  findDelta(frame: JsonObject): FrameDelta | undefined;
  /** Writes tool schemas into the body directly, for a package that would drop parts of them. */
  declareTools?(body: string, tools: ToolDefinition[]): string;
}
