import { isJsonObject, nestsDeeperThan, type Json, type JsonObject } from "@/lib/domain/json";
import { MAX_JSON_DEPTH, MAX_REPLY_CHARS } from "@/lib/domain/limits";
import type { Tokens } from "@/lib/domain/usage";
import type { FrameSink } from "../body";
import type { Endpoint } from "../endpoint";
import { floodFailure } from "../failures";
import type { ModelReply, StreamListener } from "../model";
import { countIn, isWhole, replayFor } from "../replies";
import { CallAssembler, stringIn, type Call } from "./calls";

const FINISHES = new Map<string, ModelReply["finish"]>([
  ["length", "max-tokens"],
  ["max_tokens", "max-tokens"],
  ["model_length", "max-tokens"],
  ["content_filter", "refusal"],
  ["refusal", "refusal"],
]);

const FAILED_FINISHES = new Set(["error", "abort", "insufficient_system_resource"]);

/** Data from a reply that its endpoint may require in later requests. */
export type ChatReplay = {
  /** The field that its reasoning came in. */
  field?: "reasoning_content" | "reasoning";
  /** OpenRouter's `reasoning_details`, which may be signed or encrypted. */
  details?: JsonObject[];
};

const objectsIn = (value: Json | undefined): JsonObject[] =>
  Array.isArray(value) ? value.filter(isJsonObject) : [];

/** Builds a reply from the frames of a stream, or from one whole completion. */
export class ReplyBuilder implements FrameSink {
  /** Empty until the endpoint gives one. */
  private finishReason = "";
  /** Without one, there was no reply at all, which differs from an empty one. */
  private hasChoice = false;
  private text = "";
  private reasoning = "";
  private field: ChatReplay["field"];
  private readonly details: JsonObject[] = [];
  private detailChars = 0;
  private isRefusal = false;
  private usage: Tokens = { inputTokens: 0, outputTokens: 0 };
  private readonly assembler: CallAssembler;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly model: string,
    private readonly listener: StreamListener,
  ) {
    this.assembler = new CallAssembler((name) => listener("tool-name", name));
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
    if (choice.finish_reason) this.finishReason = stringIn(choice.finish_reason);
    if (this.chars > MAX_REPLY_CHARS) throw floodFailure(this.endpoint);
  }

  takesDocument({ choices }: JsonObject): boolean {
    return Boolean(choices);
  }

  isWhole(isMarked: boolean): boolean {
    if (!this.hasChoice || FAILED_FINISHES.has(this.finishReason)) return false;
    return isMarked || this.finishReason !== "";
  }

  build(): ModelReply {
    const finish = this.isRefusal ? "refusal" : (FINISHES.get(this.finishReason) ?? "stop");
    // A reply that was cut short may end in half a call, which must never run.
    const calls = this.assembler.calls.filter((call) =>
      finish === "stop" ? call.name || call.arguments : isWhole(call),
    );
    const { text, reasoning, usage, field, details } = this;
    const kept: ChatReplay | undefined = details.length > 0 ? { details } : field && { field };
    const replay = kept && replayFor(this.model, kept);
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
    else if (stringIn(reasoning)) this.field ??= "reasoning";
    if (reasoning_details)
      for (const detail of objectsIn(reasoning_details)) this.addDetail(detail);
    this.addReasoning(stringIn(reasoning_content) || stringIn(reasoning));

    if (typeof content === "string") this.addText(content);
    else for (const part of objectsIn(content)) this.addContentPart(part);

    if (refusal) {
      this.isRefusal = true;
      this.addText(stringIn(refusal));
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
    last[words] = stringIn(last[words]) + stringIn(detail[words]);
    if (detail.signature) last.signature = stringIn(detail.signature);
    this.detailChars += stringIn(detail[words]).length;
  }

  private addContentPart({ text, thinking }: JsonObject): void {
    for (const thought of objectsIn(thinking)) this.addReasoning(stringIn(thought.text));
    this.addText(stringIn(text));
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
  private finishCall({ name, arguments: given, extraContent }: Call): ModelReply["calls"][number] {
    const call = { name, arguments: given.trim() ? given : "{}" };
    if (extraContent === undefined) return call;
    return { ...call, providerData: { model: this.model, extra_content: extraContent } };
  }
}

/** Some endpoints spread the counts over several frames. */
function tokensIn(usage: JsonObject, before: Tokens): Tokens {
  const [input = {}] = objectsIn([usage.prompt_tokens_details ?? null]);
  const [output = {}] = objectsIn([usage.completion_tokens_details ?? null]);
  const inputTokens = countIn(usage.prompt_tokens) || before.inputTokens;
  // Google and xAI count reasoning in the total alone.
  const beyondInput = inputTokens && countIn(usage.total_tokens) - inputTokens;
  return {
    inputTokens,
    outputTokens: Math.max(countIn(usage.completion_tokens), beyondInput) || before.outputTokens,
    cachedTokens:
      countIn(input.cached_tokens ?? usage.prompt_cache_hit_tokens) || before.cachedTokens,
    cacheWriteTokens: countIn(input.cache_write_tokens) || before.cacheWriteTokens,
    reasoningTokens: countIn(output.reasoning_tokens) || before.reasoningTokens,
  };
}
