import type {
  LanguageModelV3Message,
  LanguageModelV3Prompt,
  LanguageModelV3ToolCallPart,
} from "@ai-sdk/provider";
import { callsOf, textOf, type ToolCallPart } from "@/lib/domain/message";
import type { Attempt } from "../attempt";
import { legalArguments, legalName } from "../history";
import { contentOf } from "../images";
import type { ModelMessage } from "../model";
import { replayOf } from "../replies";
import { WireMemory } from "../wire-memory";
import type { ReplyPart, SdkReplay } from "./reply";

type Turn = Exclude<LanguageModelV3Message, { role: "system" }>;

const converted = new WireMemory<Turn>();

/** Messages in a row with one role become one turn, so that all of a reply's results are together. */
export function promptOf(attempt: Attempt): LanguageModelV3Prompt {
  const { profile, messages } = attempt;
  const turns: Turn[] = [];
  for (const message of messages) {
    const { role, content } = converted.of(message, profile.model, () => turnOf(message, attempt));
    const last = turns.at(-1);
    if (last?.role === role) (last.content as unknown[]).push(...content);
    // A copy, since later messages may be added to it.
    else if (content.length > 0) turns.push({ role, content: content.slice() } as Turn);
  }
  return [{ role: "system", content: profile.system }, ...turns];
}

function turnOf(message: ModelMessage, { profile, images }: Attempt): Turn {
  const { role, parts } = message;
  if (role === "assistant") return { role, content: replyContent(message, profile.model) };
  if (role === "user") {
    const content = contentOf(parts, images).map((part) =>
      part.type === "text" ? part : { ...part, type: "file" as const },
    );
    return { role, content };
  }
  const { callId, name, isError } = parts.find((part) => part.type === "tool-result")!;
  const text = textOf(parts);
  const value = text.trim() ? text : "(No output.)";
  const output = { type: isError ? "error-text" : "text", value } as const;
  return {
    role,
    content: [{ type: "tool-result", toolCallId: callId, toolName: legalName(name), output }],
  };
}

/** The model that wrote a reply gets it back as streamed. Others get only its text and calls. */
function replyContent(message: ModelMessage, model: string): ReplyPart[] {
  const calls = callsOf(message.parts).map(wireCall);
  const unread = {
    text: textOf(message.parts),
    reasoning: message.parts.find((part) => part.type === "reasoning")?.text ?? "",
  };
  const { blocks = [{ type: "text", chars: unread.text.length }] } = replayOf<SdkReplay>(
    message,
    model,
  );

  const content = blocks.flatMap((block): ReplyPart[] => {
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
  const input: unknown = JSON.parse(legalArguments(given));
  return { type: "tool-call", toolCallId: id, toolName: legalName(name), input };
}
