import { isJsonObject, parseJson, type JsonObject } from "@/lib/domain/json";
import { callsOf, textOf, type Part, type ToolCallPart } from "@/lib/domain/message";
import { splitModelName } from "../endpoint";
import type { ModelMessage, ModelRequest, Profile } from "../model";

const MAX_TOOL_NAME_CHARS = 64;

const encodedProfiles = new WeakMap<Profile, string>();
const encodedMessages = new WeakMap<ModelMessage, { model: string; json: string }>();

/** The body of a request. Only what is new since the last step is serialised. */
export function encodeRequest({ profile, messages }: ModelRequest): string {
  let body = encodedProfiles.get(profile);
  if (body === undefined) encodedProfiles.set(profile, (body = encodeOpening(profile)));

  const { model } = profile;
  for (const message of messages) {
    let encoded = encodedMessages.get(message);
    if (encoded?.model !== model) {
      encoded = { model, json: `,${toJson(wireMessage(message, model))}` };
      encodedMessages.set(message, encoded);
    }
    body += encoded.json;
  }
  return `${body}]}`;
}

/** Endpoints refuse half a surrogate pair, and one in a history would fail every later request. */
function toJson(value: object): string {
  return JSON.stringify(value, (_, inner: unknown) =>
    typeof inner === "string" ? inner.toWellFormed() : inner,
  );
}

/** The request up to the end of its system message, with the list of messages left open. */
function encodeOpening({ model, system, tools }: Profile): string {
  const offered = tools.map(({ name, description, parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  return toJson({
    model: splitModelName(model)?.modelId,
    stream: true,
    stream_options: { include_usage: true },
    tools: offered.length > 0 ? offered : undefined,
    messages: [{ role: "system", content: system }],
  }).slice(0, -"]}".length);
}

function wireMessage({ role, parts }: ModelMessage, model: string): object {
  if (role === "assistant") return wireReply(parts, model);
  const result = parts.find((part) => part.type === "tool-result");
  return { role, tool_call_id: result?.callId, content: textOf(parts) };
}

function wireReply(parts: readonly Part[], model: string): object {
  const text = textOf(parts);
  const calls = callsOf(parts);
  if (calls.length === 0) return { role: "assistant", content: text };

  const reasoning = parts.map((part) => (part.type === "reasoning" ? part.text : "")).join("");
  const wantsReasoning = calls.some((call) => dataFrom(model, call).reasoning_content);
  return {
    role: "assistant",
    content: text || null,
    reasoning_content: wantsReasoning ? reasoning : undefined,
    tool_calls: calls.map((call) => ({
      id: call.id,
      type: "function",
      function: { name: legalName(call.name), arguments: legalArguments(call.arguments) },
      extra_content: dataFrom(model, call).extra_content,
    })),
  };
}

/** What one model left on a call is refused by others as an unknown field or a bad signature. */
function dataFrom(model: string, { providerData }: ToolCallPart): JsonObject {
  return providerData?.model === model ? providerData : {};
}

/** A model can write a name that its own endpoint refuses to read back. */
function legalName(name: string): string {
  return name.replace(/[^\w-]/g, "_").slice(0, MAX_TOOL_NAME_CHARS) || "unnamed";
}

/** Strict endpoints parse past arguments, so broken ones are shown inside a valid object. */
function legalArguments(text: string): string {
  if (isJsonObject(parseJson(text))) return text;
  return text.trim() ? toJson({ invalid_arguments: text }) : "{}";
}
