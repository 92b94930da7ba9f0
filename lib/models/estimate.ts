import type { Part } from "@/lib/domain/message";
import type { TokenCounts } from "@/lib/domain/usage";
import type { ModelMessage, ModelReply, ModelRequest, RequestProfile } from "./model";

export const CHARS_PER_TOKEN = 4;
/** About what the providers count for a picture that fills a screen. */
const IMAGE_CHARS = 1_500 * CHARS_PER_TOKEN;

const profileChars = new WeakMap<RequestProfile, number>();

export function estimatePartChars(part: Part): number {
  if (part.type === "image") return IMAGE_CHARS;
  return part.type === "tool-call" ? part.name.length + part.arguments.length : part.text.length;
}

export function estimateMessageChars({ parts }: ModelMessage): number {
  return parts.reduce((sum, part) => sum + estimatePartChars(part), 0);
}

export function estimateProfileChars(profile: RequestProfile): number {
  const chars =
    profileChars.get(profile) ?? profile.system.length + JSON.stringify(profile.tools).length;
  profileChars.set(profile, chars);
  return chars;
}

/** For a call that its endpoint did not count, so that budgets still hold. */
export function estimateTokens(
  { profile, messages }: ModelRequest,
  { text, reasoning, calls }: Pick<ModelReply, "text" | "reasoning" | "calls">,
): TokenCounts {
  let read = estimateProfileChars(profile);
  for (const message of messages) read += estimateMessageChars(message);
  let written = text.length + reasoning.length;
  for (const call of calls) written += call.name.length + call.arguments.length;
  return {
    inputTokens: Math.ceil(read / CHARS_PER_TOKEN),
    outputTokens: Math.ceil(written / CHARS_PER_TOKEN),
    reasoningTokens: Math.ceil(reasoning.length / CHARS_PER_TOKEN),
    estimated: true,
  };
}
