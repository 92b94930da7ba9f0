import type {
  LanguageModelV3Message,
  LanguageModelV3Prompt,
  LanguageModelV3ToolCallPart,
} from "@ai-sdk/provider";
import { toolCallsOf, textOf, type ToolCallPart } from "@/lib/domain/message";
import { required } from "@/lib/util/assert";
import type { ProtocolRequest } from "../attempt";
import { EncodingCache } from "../encoding-cache";
import { toUserContent } from "../images";
import type { ModelMessage } from "../model";
import { unpackReplay } from "../reply-helpers";
import { sanitizeToolArguments, sanitizeToolName } from "../wire-history";
import type { SdkDialect } from "./dialect";
import type { SdkReplyPart, SdkReplay } from "./reply";

type Turn = Exclude<LanguageModelV3Message, { role: "system" }>;

const converted = new EncodingCache<Turn>();

/** Messages in a row with one role become one turn, so that all of a reply's results are together. */
export function toSdkPrompt(attempt: ProtocolRequest, dialect: SdkDialect): LanguageModelV3Prompt {
  const { profile, messages, cache } = attempt;
  const providerOptions = cache?.breakpoints && dialect.breakpoint;
  const turns: Turn[] = [];
  for (const [at, message] of messages.entries()) {
    const { role, content } = converted.getOrConvert(message, profile.model, () =>
      turnOf(message, attempt),
    );
    // A copy, since later messages may be added to it.
    const parts: object[] = content.slice();
    if (cache?.breakpoints?.at.includes(at)) parts.push({ ...parts.pop(), providerOptions });
    const last = turns.at(-1);
    const standsAlone = role === "user" && providerOptions && dialect.keepsMessagesApart;
    if (last?.role === role && !standsAlone) (last.content as object[]).push(...parts);
    else if (parts.length > 0) turns.push({ role, content: parts } as Turn);
  }
  return [{ role: "system", content: profile.system, providerOptions }, ...turns];
}

function turnOf(message: ModelMessage, { profile, images }: ProtocolRequest): Turn {
  const { role, parts } = message;
  if (role === "assistant") return { role, content: replyContent(message, profile.model) };
  if (role === "user") {
    const content = toUserContent(parts, images).map((part) =>
      part.type === "text" ? part : { ...part, type: "file" as const },
    );
    return { role, content };
  }
  const result = parts.find((part) => part.type === "tool-result");
  const { callId, name, isError } = required(result, "a tool's message holds its result");
  const text = textOf(parts);
  const value = text.trim() ? text : "(No output.)";
  const output = { type: isError ? "error-text" : "text", value } as const;
  return {
    role,
    content: [
      { type: "tool-result", toolCallId: callId, toolName: sanitizeToolName(name), output },
    ],
  };
}

/** The model that wrote a reply gets it back as streamed. Others get only its text and calls. */
function replyContent(message: ModelMessage, model: string): SdkReplyPart[] {
  const calls = toolCallsOf(message.parts).map(wireCall);
  const unread = {
    text: textOf(message.parts),
    reasoning: message.parts.find((part) => part.type === "reasoning")?.text ?? "",
  };
  const { blocks = [{ type: "text", chars: unread.text.length }] } = unpackReplay<SdkReplay>(
    message,
    model,
  );

  const content = blocks.flatMap((block): SdkReplyPart[] => {
    if (block.type === "provider") return [block.part];
    const { providerOptions } = block;
    if (block.type === "call")
      return calls.splice(0, 1).map((call) => ({ ...call, providerOptions }));
    const text = unread[block.type].slice(0, block.chars);
    unread[block.type] = unread[block.type].slice(block.chars);
    return block.type === "text" && !text.trim()
      ? []
      : [{ type: block.type, text, providerOptions }];
  });
  return [...content, ...calls];
}

function wireCall({ id, name, arguments: given }: ToolCallPart): LanguageModelV3ToolCallPart {
  const input: unknown = JSON.parse(sanitizeToolArguments(given));
  return { type: "tool-call", toolCallId: id, toolName: sanitizeToolName(name), input };
}
