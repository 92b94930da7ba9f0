import { MAX_JSON_DEPTH, MAX_REPLY_CHARS } from "@/lib/domain/limits";
import type { TokenCounts } from "@/lib/domain/usage";
import { isJsonObject, nestsDeeperThan, type Json, type JsonObject } from "@/lib/util/json";
import type { FrameSink } from "../body-reader";
import type { ModelEndpoint } from "../endpoint";
import { oversizedReplyFailure } from "../failures";
import type { ModelReply, ModelStreamListener } from "../model";
import { toTokenCount, hasCompleteArguments, packReplay } from "../reply-helpers";
import { ToolCallAssembler, stringOrEmpty, type StreamedToolCall } from "./tool-call-assembler";

const FINISHES = new Map<string, ModelReply["finish"]>([
  ["length", "max-tokens"],
  ["max_tokens", "max-tokens"],
  ["model_length", "max-tokens"],
  ["content_filter", "refusal"],
  ["refusal", "refusal"],
]);

const FAILED_FINISHES = new Set(["error", "abort", "insufficient_system_resource"]);

/** OpenAI's names, then those of DeepSeek and of gateways. They are in the usage or its details. */
const CACHE_READ_FIELDS = ["cached_tokens", "prompt_cache_hit_tokens", "cache_read_input_tokens"];
const CACHE_WRITE_FIELDS = ["cache_write_tokens", "cache_creation_input_tokens"];

/** Data from a reply that its endpoint may require in later requests. */
export type CompletionReplay = {
  /** The field that its reasoning came in. */
  field?: "reasoning_content" | "reasoning";
  /** OpenRouter's `reasoning_details`, which may be signed or encrypted. */
  details?: JsonObject[];
};

const objectsIn = (value: Json | undefined): JsonObject[] =>
  Array.isArray(value) ? value.filter(isJsonObject) : [];

/** Builds a reply from the frames of a stream, or from one whole completion. */
export class CompletionReplyBuilder implements FrameSink {
  /** Empty until the endpoint gives one. */
  private finishReason = "";
  /** Without one, there was no reply at all, which differs from an empty one. */
  private hasChoice = false;
  private text = "";
  private reasoning = "";
  private field: CompletionReplay["field"];
  private readonly details: JsonObject[] = [];
  private detailChars = 0;
  private isRefusal = false;
  private usage: TokenCounts = { inputTokens: 0, outputTokens: 0 };
  private readonly assembler: ToolCallAssembler;

  constructor(
    private readonly endpoint: ModelEndpoint,
    private readonly model: string,
    private readonly listener: ModelStreamListener,
  ) {
    this.assembler = new ToolCallAssembler((name) => listener("tool-name", name));
  }

  get chars(): number {
    return (
      this.text.length + Math.max(this.reasoning.length, this.detailChars) + this.assembler.chars
    );
  }

  add({ choices, usage }: JsonObject): void {
    if (isJsonObject(usage)) this.usage = tokensIn(usage, this.usage);
    const choice = Array.isArray(choices) ? choices[0] : undefined;
    if (!isJsonObject(choice)) return;
    this.hasChoice = true;
    if (isJsonObject(choice.delta)) this.addDelta(choice.delta);
    else if (isJsonObject(choice.message) && this.chars === 0) this.addMessage(choice.message);
    if (choice.finish_reason) this.finishReason = stringOrEmpty(choice.finish_reason);
    if (this.chars > MAX_REPLY_CHARS) throw oversizedReplyFailure(this.endpoint);
  }

  acceptsDocument({ choices }: JsonObject): boolean {
    return Boolean(choices);
  }

  isComplete(isMarked: boolean): boolean {
    if (!this.hasChoice || FAILED_FINISHES.has(this.finishReason)) return false;
    return isMarked || this.finishReason !== "";
  }

  build(): ModelReply {
    const finish = this.isRefusal ? "refusal" : (FINISHES.get(this.finishReason) ?? "stop");
    // A reply that was cut short may end in half a call, which must never run.
    const calls = this.assembler.calls.filter((call) =>
      finish === "stop" ? call.name || call.arguments : hasCompleteArguments(call),
    );
    const { text, reasoning, usage, field, details } = this;
    const kept: CompletionReplay | undefined =
      details.length > 0 ? { details } : field && { field };
    const replay = kept && packReplay(this.model, kept);
    const finished = calls.map((call) => this.finishCall(call));
    return { text, reasoning, calls: finished, finish, usage, replay };
  }

  /** The calls in a whole message are apart already, whatever their ids and indexes say. */
  private addMessage(message: JsonObject): void {
    const calls = objectsIn(message.tool_calls).map((call, index) => ({ ...call, index }));
    this.addDelta({ ...message, tool_calls: calls });
  }

  private addDelta(delta: JsonObject): void {
    const { content, reasoning_content, reasoning, reasoning_details, refusal, tool_calls } = delta;
    if (typeof reasoning_content === "string") this.field = "reasoning_content";
    else if (stringOrEmpty(reasoning)) this.field ??= "reasoning";
    if (reasoning_details)
      for (const detail of objectsIn(reasoning_details)) this.addDetail(detail);
    this.addReasoning(stringOrEmpty(reasoning_content) || stringOrEmpty(reasoning));

    if (typeof content === "string") this.addText(content);
    else for (const part of objectsIn(content)) this.addContentPart(part);

    if (refusal) {
      this.isRefusal = true;
      this.addText(stringOrEmpty(refusal));
    }
    if (tool_calls) for (const fragment of objectsIn(tool_calls)) this.assembler.add(fragment);
  }

  /** A block of reasoning streams in pieces, with its signature in the last, but goes back whole. */
  private addDetail(detail: JsonObject): void {
    if (nestsDeeperThan(detail, MAX_JSON_DEPTH)) return;
    const last = this.details.at(-1);
    const words = detail.type === "reasoning.summary" ? "summary" : "text";
    const goesOn = last && last.type === detail.type && last.index === detail.index;
    if (!goesOn || last.signature || detail.type === "reasoning.encrypted") {
      this.details.push(detail);
      this.detailChars += JSON.stringify(detail).length;
      return;
    }
    last[words] = stringOrEmpty(last[words]) + stringOrEmpty(detail[words]);
    if (detail.signature) last.signature = stringOrEmpty(detail.signature);
    this.detailChars += stringOrEmpty(detail[words]).length;
  }

  private addContentPart({ text, thinking }: JsonObject): void {
    for (const thought of objectsIn(thinking)) this.addReasoning(stringOrEmpty(thought.text));
    this.addText(stringOrEmpty(text));
  }

  private addText(text: string): void {
    if (text === "") return;
    this.text += text;
    this.listener("text", text);
  }

  private addReasoning(text: string): void {
    if (text === "") return;
    this.reasoning += text;
    this.listener("reasoning", text);
  }

  /** The provider data is stored with the call, and `encodeRequest` reads it back. */
  private finishCall({
    name,
    arguments: given,
    extraContent,
  }: StreamedToolCall): ModelReply["calls"][number] {
    const call = { name, arguments: given.trim() ? given : "{}" };
    if (extraContent === undefined) return call;
    return { ...call, providerData: { model: this.model, extra_content: extraContent } };
  }
}

/** Some endpoints spread the counts over several frames. */
function tokensIn(usage: JsonObject, before: TokenCounts): TokenCounts {
  const [input = {}] = objectsIn([usage.prompt_tokens_details ?? null]);
  const [output = {}] = objectsIn([usage.completion_tokens_details ?? null]);
  const inputTokens = toTokenCount(usage.prompt_tokens) || before.inputTokens;
  const countOf = (fields: string[]): number | undefined =>
    fields.map((field) => toTokenCount(input[field] || usage[field])).find(Boolean);
  // Google and xAI count reasoning in the total alone.
  const beyondInput = inputTokens && toTokenCount(usage.total_tokens) - inputTokens;
  return {
    inputTokens,
    outputTokens:
      Math.max(toTokenCount(usage.completion_tokens), beyondInput) || before.outputTokens,
    cachedTokens: countOf(CACHE_READ_FIELDS) ?? before.cachedTokens,
    cacheWriteTokens: countOf(CACHE_WRITE_FIELDS) ?? before.cacheWriteTokens,
    reasoningTokens: toTokenCount(output.reasoning_tokens) || before.reasoningTokens,
  };
}
