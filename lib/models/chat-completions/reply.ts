import { isJsonObject, type Json, type JsonObject } from "@/lib/domain/json";
import type { ModelReply, StreamListener } from "../model";
import { CallAssembler, isWhole, stringIn, type Call } from "./calls";

const FINISHES = new Map<string, ModelReply["finish"]>([
  ["length", "max-tokens"],
  ["max_tokens", "max-tokens"],
  ["model_length", "max-tokens"],
  ["content_filter", "refusal"],
  ["refusal", "refusal"],
]);

const countIn = (value: Json | undefined): number =>
  typeof value === "number" && Number.isSafeInteger(value) && value > 0 ? value : 0;

const objectsIn = (value: Json | undefined): JsonObject[] =>
  Array.isArray(value) ? value.filter(isJsonObject) : [];

/** Builds a reply from the frames of a stream, or from one whole completion. */
export class ReplyBuilder {
  /** Empty until the endpoint gives one. */
  finishReason = "";
  /** Without one, there was no reply at all, which differs from an empty one. */
  hasChoice = false;
  private text = "";
  private reasoning = "";
  private sentReasoningContent = false;
  private isRefusal = false;
  private usage = { inputTokens: 0, outputTokens: 0 };
  private readonly assembler: CallAssembler;

  constructor(
    private readonly model: string,
    private readonly listener: StreamListener,
  ) {
    this.assembler = new CallAssembler((name) => listener("tool-name", name));
  }

  get chars(): number {
    return this.text.length + this.reasoning.length + this.assembler.chars;
  }

  add({ choices, usage }: JsonObject): void {
    if (isJsonObject(usage)) {
      this.usage = {
        inputTokens: countIn(usage.prompt_tokens) || this.usage.inputTokens,
        outputTokens: countIn(usage.completion_tokens) || this.usage.outputTokens,
      };
    }
    const choice = Array.isArray(choices) ? choices[0] : undefined;
    if (!isJsonObject(choice)) return;
    this.hasChoice = true;
    if (isJsonObject(choice.delta)) this.addDelta(choice.delta);
    else if (isJsonObject(choice.message) && this.chars === 0) this.addMessage(choice.message);
    if (choice.finish_reason) this.finishReason = stringIn(choice.finish_reason);
  }

  build(): ModelReply {
    const finish = this.isRefusal ? "refusal" : (FINISHES.get(this.finishReason) ?? "stop");
    // A reply that was cut short may end in half a call, which must never run.
    const calls = this.assembler.calls.filter((call) =>
      finish === "stop" ? call.name || call.arguments : isWhole(call),
    );
    const { text, reasoning, usage } = this;
    return { text, reasoning, calls: calls.map((call) => this.finishCall(call)), finish, usage };
  }

  /** The calls in a whole message are apart already, whatever their ids and indexes say. */
  private addMessage(message: JsonObject): void {
    const calls = objectsIn(message.tool_calls).map((call, index) => ({ ...call, index }));
    this.addDelta({ ...message, tool_calls: calls });
  }

  private addDelta(delta: JsonObject): void {
    const { content, reasoning_content, reasoning, refusal, tool_calls } = delta;
    if (typeof reasoning_content === "string") this.sentReasoningContent = true;
    this.addReasoning(stringIn(reasoning_content) || stringIn(reasoning));

    if (typeof content === "string") this.addText(content);
    else for (const part of objectsIn(content)) this.addContentPart(part);

    if (refusal) {
      this.isRefusal = true;
      this.addText(stringIn(refusal));
    }
    if (tool_calls) for (const fragment of objectsIn(tool_calls)) this.assembler.add(fragment);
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
    if (!this.sentReasoningContent && extraContent === undefined) return call;
    const providerData: JsonObject = { model: this.model };
    if (this.sentReasoningContent) providerData.reasoning_content = true;
    if (extraContent !== undefined) providerData.extra_content = extraContent;
    return { ...call, providerData };
  }
}
