import type * as sdk from "@ai-sdk/provider";
import { MAX_REPLY_CHARS } from "@/lib/domain/limits";
import { parseJson } from "@/lib/util/json";
import { asTitle } from "@/lib/util/text";
import type { ProtocolRequest } from "../attempt";
import { truncatedReplyFailure, endpointFailure, oversizedReplyFailure } from "../failures";
import type { ModelReply } from "../model";
import { toTokenCount, hasCompleteArguments, packReplay } from "../reply-helpers";

const MAX_SOURCES = 10;
const SOURCE_TITLE_CHARS = 80;
/** What a block counts for beyond its own text, so that empty ones cannot pile up unbounded. */
const BLOCK_OVERHEAD_CHARS = 20;

export type SdkReplyPart = Extract<
  sdk.LanguageModelV3Message,
  { role: "assistant" }
>["content"][number];
type Part<Type> = Extract<sdk.LanguageModelV3StreamPart, { type: Type }>;
type Opaque = { providerOptions?: sdk.SharedV3ProviderOptions };

/** The next `chars` of the reply's text or reasoning, which its row holds already. */
type TextBlock = Opaque & { type: "text" | "reasoning"; chars: number };

/** The order in which a reply was streamed, with the signatures that came along. */
export type SdkReplay = {
  blocks: (
    | TextBlock
    | (Opaque & { type: "call" })
    /** A search that the provider ran itself, or its result. */
    | {
        type: "provider";
        part: sdk.LanguageModelV3ToolCallPart | sdk.LanguageModelV3ToolResultPart;
      }
  )[];
};

/** Builds a reply from the parts that a provider package streams. */
export class SdkReplyBuilder {
  private readonly streamed = { text: "", reasoning: "" };
  private readonly blocks: SdkReplay["blocks"] = [];
  private readonly open = new Map<string, TextBlock>();
  private readonly calls: ModelReply["calls"] = [];
  private readonly sources = new Map<string, string>();
  private finish: Part<"finish"> | undefined;
  private webSearches = 0;
  chars = 0;

  constructor(private readonly attempt: ProtocolRequest) {}

  add(part: sdk.LanguageModelV3StreamPart): void {
    switch (part.type) {
      case "text-start":
      case "text-delta":
      case "text-end":
        return this.addText("text", part);
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        return this.addText("reasoning", part);
      case "tool-input-start":
        return this.attempt.listener("tool-name", part.toolName);
      case "tool-input-delta":
        return this.grow(part.delta.length);
      case "tool-call":
        return this.addCall(part);
      case "tool-result":
        return this.addResult(part);
      case "source":
        if (
          part.sourceType === "url" &&
          URL.canParse(part.url) &&
          this.sources.size < MAX_SOURCES
        ) {
          this.sources.set(part.url, part.title ?? "");
        }
        return;
      case "finish":
        this.finish = part;
        return;
      case "error":
        throw part.error;
      default:
    }
  }

  build(listsSources: boolean): ModelReply {
    const { endpoint, profile } = this.attempt;
    if (!this.finish) throw truncatedReplyFailure(endpoint);
    const { finishReason, usage } = this.finish;
    if (finishReason.unified === "error") {
      throw endpointFailure(
        endpoint,
        "could not complete the reply, such as after a malformed tool call.",
        {},
      );
    }
    const finish = FINISHES[finishReason.unified] ?? "stop";
    // A reply that was cut short may end in half a call, which must never run.
    const calls = finish === "stop" ? this.calls : this.calls.filter(hasCompleteArguments);
    const { text, reasoning } = this.streamed;
    return {
      text: listsSources && text.trim() ? text + this.sourceList() : text,
      reasoning,
      calls,
      finish,
      usage: {
        inputTokens: toTokenCount(usage.inputTokens.total),
        outputTokens: toTokenCount(usage.outputTokens.total),
        cachedTokens: toTokenCount(usage.inputTokens.cacheRead) || undefined,
        cacheWriteTokens: toTokenCount(usage.inputTokens.cacheWrite) || undefined,
        reasoningTokens: toTokenCount(usage.outputTokens.reasoning) || undefined,
        webSearches: this.webSearches || undefined,
      },
      replay: this.hasOpaqueData()
        ? packReplay(profile.model, { blocks: this.answeredBlocks() })
        : undefined,
    };
  }

  private addText(
    type: TextBlock["type"],
    part: Part<`${TextBlock["type"]}-${"start" | "delta" | "end"}`>,
  ): void {
    const key = `${type} ${part.id}`;
    let block = this.open.get(key);
    if (!block || part.type.endsWith("start")) {
      this.open.set(key, (block = { type, chars: 0 }));
      this.blocks.push(block);
      this.grow(BLOCK_OVERHEAD_CHARS);
    }
    for (const [provider, data] of Object.entries(part.providerMetadata ?? {})) {
      block.providerOptions = { [provider]: { ...block.providerOptions?.[provider], ...data } };
    }
    if (!("delta" in part) || part.delta === "") return;
    this.grow(part.delta.length);
    block.chars += part.delta.length;
    this.streamed[type] += part.delta;
    this.attempt.listener(type, part.delta);
  }

  private addCall(call: Part<"tool-call">): void {
    const {
      toolCallId,
      toolName,
      input,
      providerExecuted,
      providerMetadata: providerOptions,
    } = call;
    this.grow(BLOCK_OVERHEAD_CHARS + toolName.length);
    if (input.length > MAX_REPLY_CHARS) throw oversizedReplyFailure(this.attempt.endpoint);
    if (!providerExecuted) {
      this.calls.push({ name: toolName, arguments: input.trim() ? input : "{}" });
      this.blocks.push({ type: "call", providerOptions });
      return;
    }
    this.webSearches++;
    const search = {
      toolCallId,
      toolName,
      input: parseJson(input) ?? {},
      providerExecuted,
      providerOptions,
    };
    this.blocks.push({ type: "provider", part: { type: "tool-call", ...search } });
  }

  private addResult({
    toolCallId,
    toolName,
    result,
    isError,
    providerMetadata,
  }: Part<"tool-result">): void {
    const output = { type: isError ? "error-json" : "json", value: result } as const;
    const found = { toolCallId, toolName, output, providerOptions: providerMetadata };
    this.blocks.push({ type: "provider", part: { type: "tool-result", ...found } });
  }

  private grow(chars: number): void {
    this.chars += chars;
    if (this.chars > MAX_REPLY_CHARS) throw oversizedReplyFailure(this.attempt.endpoint);
  }

  private hasOpaqueData(): boolean {
    return this.blocks.some((block) => block.type === "provider" || block.providerOptions);
  }

  /** A search that was left without its result would be refused in every later request. */
  private answeredBlocks(): SdkReplay["blocks"] {
    const searches = this.blocks.flatMap((block) =>
      block.type === "provider" ? [block.part] : [],
    );
    const answered = new Set(
      searches.flatMap((part) => (part.type === "tool-result" ? [part.toolCallId] : [])),
    );
    return this.blocks.filter(
      (block) => block.type !== "provider" || answered.has(block.part.toolCallId),
    );
  }

  private sourceList(): string {
    const items = [...this.sources].map(([address, title]) => {
      const { href, host } = new URL(address);
      const name = asTitle(title.trim() || host, SOURCE_TITLE_CHARS).replace(
        /[\\[\]`<*_]/g,
        "\\$&",
      );
      return `\n- [${name}](<${href.replace(/[<>]/g, encodeURIComponent)}>)`;
    });
    return items.length > 0 ? `\n\nSources:\n${items.join("")}` : "";
  }
}

const FINISHES: Record<string, ModelReply["finish"]> = {
  length: "max-tokens",
  "content-filter": "refusal",
};
