import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3Prompt,
  LanguageModelV3ProviderTool,
} from "@ai-sdk/provider";
import type { JsonObject } from "@/lib/domain/json";
import type { Effort } from "@/lib/domain/session";
import type { Quirk } from "../concessions";
import type { ToolDefinition } from "../model";

interface Access {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
}

export interface Wishes {
  modelId: string;
  effort: Effort | undefined;
  quirks: ReadonlySet<Quirk>;
}

/** Where a frame has its piece of the reply's text or reasoning. */
interface Piece {
  /** The same for pieces that continue one another. */
  block: string;
  holder: JsonObject;
  field: string;
}

/** What is particular to one protocol that an AI SDK provider package speaks. */
export interface Dialect {
  /** Added to an address that names no version, as the maker's own clients do. */
  versionPath: string;
  webSearch: LanguageModelV3ProviderTool;
  /** Its text holds no links to what a search found. */
  needsSourceList: boolean;
  /** Absent for a protocol that is lenient unless told otherwise. */
  strictTools?: false;
  model(access: Access, modelId: string): LanguageModelV3;
  options(prompt: LanguageModelV3Prompt, wishes: Wishes): LanguageModelV3CallOptions;
  /** Whether a frame completes the reply, and if so, whether more may follow. */
  ending(frame: JsonObject): "last" | "whole" | undefined;
  /** Only for a frame that says nothing else that the next one of its block will not say again. */
  pieceIn(frame: JsonObject): Piece | undefined;
  /** For a package that would lose part of a tool's schema. It is then given none. */
  declareTools?(body: string, tools: ToolDefinition[]): string;
}
