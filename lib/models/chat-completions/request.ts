import { toolCallsOf, textOf, type ToolCallPart } from "@/lib/domain/message";
import type { Json } from "@/lib/util/json";
import type { ProtocolRequest } from "../attempt";
import type { BreakpointField } from "../cache/rules";
import { EncodingCache } from "../encoding-cache";
import { isOpenRouter, modelIdOf } from "../endpoint";
import { toUserContent } from "../images";
import type { ModelMessage } from "../model";
import { unpackReplay } from "../reply-helpers";
import { portableToolsOf } from "../tool-schemas";
import { sanitizeToolArguments, sanitizeToolName, toWellFormedJson } from "../wire-history";
import type { CompletionReplay } from "./reply";

type Request = Omit<ProtocolRequest, "listener" | "signal">;
type WireMessage = { content: string | object[] | null } & Record<string, unknown>;

/** Stands between two turns of the user's, for chat templates that demand strict turns. */
const FILLER = `,${toWellFormedJson({ role: "assistant", content: "…" })}`;

/** What Google documents for a call that Gemini did not make. */
const PLACEHOLDER_SIGNATURE = { google: { thought_signature: "skip_thought_signature_validator" } };

const BREAKPOINTS: Record<BreakpointField, object> = {
  cache_control: { cache_control: { type: "ephemeral" } },
  prompt_cache_breakpoint: { prompt_cache_breakpoint: { mode: "explicit" } },
};

const encoded = new EncodingCache<string>();

/** The body of a request. Only what is new since the last step is serialised. */
export function encodeRequest(request: Request): string {
  const { endpoint, profile, messages, quirks, cache = {} } = request;
  const { field, at: marked } = cache.breakpoints ?? {};
  const dialect = [endpoint.url.host, profile.model, field, ...quirks].join();
  const alternates = quirks.has("alternating-roles");
  let body = encoded.getOrConvert(profile, dialect, () => encodePrefix(request));
  let lastRole = "assistant";
  for (const [at, message] of messages.entries()) {
    if (alternates && message.role === "user" && lastRole !== "assistant") body += FILLER;
    lastRole = message.role;
    const encode = (breakpoint?: BreakpointField): string =>
      `,${toWellFormedJson(withBreakpoint(wireMessage(message, request), breakpoint))}`;
    body += marked?.includes(at) ? encode(field) : encoded.getOrConvert(message, dialect, encode);
  }
  body += "]";
  if (cache.key) body += `,"prompt_cache_key":${JSON.stringify(cache.key)}`;
  if (cache.writesNothing) body += ',"prompt_cache_options":{"mode":"explicit"}';
  return `${body}}`;
}

/** The request up to the end of its system message, with the list of messages left open. */
function encodePrefix({ endpoint, profile, quirks, cache }: Request): string {
  const modelId = modelIdOf(profile.model);
  const effort = quirks.has("no-effort") ? undefined : profile.effort;
  const offered = portableToolsOf(profile).map((tool) => ({ type: "function", function: tool }));
  return toWellFormedJson({
    model: modelId,
    stream: true,
    stream_options: quirks.has("no-usage-option") ? undefined : { include_usage: true },
    temperature: quirks.has("no-temperature") ? undefined : profile.temperature,
    ...(effort &&
      (isOpenRouter(endpoint) ? { reasoning: { effort } } : { reasoning_effort: effort })),
    tools: offered.length > 0 ? offered : undefined,
    messages: [
      withBreakpoint({ role: "system", content: profile.system }, cache?.breakpoints?.field),
    ],
  }).slice(0, -"]}".length);
}

/** A breakpoint goes on a part of the content, and Anthropic refuses one on blank text. */
function withBreakpoint(message: WireMessage, field: BreakpointField | undefined): WireMessage {
  const { content } = message;
  if (!field || !content || (typeof content === "string" && !content.trim())) return message;
  const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
  return { ...message, content: parts.with(-1, { ...parts.at(-1), ...BREAKPOINTS[field] }) };
}

function wireMessage(message: ModelMessage, request: Request): WireMessage {
  const { role, parts } = message;
  if (role === "assistant") return wireReply(message, request);
  if (role === "tool") {
    const result = parts.find((part) => part.type === "tool-result");
    return { role, tool_call_id: result?.callId, content: textOf(parts) };
  }
  const content = toUserContent(parts, request.images);
  const [first] = content;
  if (content.length === 1 && first?.type === "text") return { role, content: first.text };
  return {
    role,
    content: content.map((part) =>
      part.type === "text"
        ? part
        : { type: "image_url", image_url: { url: `data:${part.mediaType};base64,${part.data}` } },
    ),
  };
}

function wireReply(message: ModelMessage, request: Request): WireMessage {
  const text = textOf(message.parts);
  const calls = toolCallsOf(message.parts);
  const reasoning = wireReasoning(message, calls.length > 0, request);
  if (calls.length === 0) return { role: "assistant", content: text, ...reasoning };
  return {
    role: "assistant",
    content: text || null,
    ...reasoning,
    tool_calls: calls.map((call, index) => ({
      id: call.id,
      type: "function",
      function: {
        name: sanitizeToolName(call.name),
        arguments: sanitizeToolArguments(call.arguments),
      },
      extra_content: extraContentOf(call, index, request),
    })),
  };
}

/** Plain reasoning matters only to a model in the middle of using tools, unless it insists. */
function wireReasoning(message: ModelMessage, hasCalls: boolean, request: Request): object {
  const { quirks, profile } = request;
  if (quirks.has("no-reasoning-field")) return {};
  const { field, details } = unpackReplay<CompletionReplay>(message, profile.model);
  if (details) return { reasoning_details: details };
  const words = field ? (message.parts.find((part) => part.type === "reasoning")?.text ?? "") : "";
  // Some take an empty one for a missing one.
  if (quirks.has("reasoning-on-every-reply")) return { reasoning_content: words || " " };
  return field && hasCalls ? { [field]: words } : {};
}

/** What one model left on a call is refused by others as an unknown field or a bad signature. */
function extraContentOf(
  { providerData }: ToolCallPart,
  index: number,
  request: Request,
): Json | undefined {
  if (providerData?.model === request.profile.model) return providerData.extra_content;
  return index === 0 && request.quirks.has("placeholder-signatures")
    ? PLACEHOLDER_SIGNATURE
    : undefined;
}
