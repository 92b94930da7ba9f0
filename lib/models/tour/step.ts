import { toolCallsOf } from "@/lib/domain/message";
import type { JsonObject } from "@/lib/util/json";
import type { ModelMessage } from "../model";

/** One step of the script. */
export interface TourStep {
  text: string;
  /** How long the text takes to stream. By default, a pace that is easy to read. */
  durationMs?: number;
  calls?: [name: string, args: JsonObject][];
  /** The step fails with this message after its text. */
  failure?: string;
}

export function hasCalled(messages: readonly ModelMessage[], tool: string): boolean {
  return messages.some(({ parts }) => toolCallsOf(parts).some((call) => call.name === tool));
}

/** The input that has come since the script last spoke. */
export function inputSinceLastReply(messages: readonly ModelMessage[]): ModelMessage[] {
  const lastSpoken = messages.findLastIndex(({ role }) => role === "assistant");
  return messages.slice(lastSpoken + 1).filter(({ role }) => role === "user");
}

/** Skein's own words, and those that frame an agent's message, start with a context part. */
export function startsWithText({ parts }: ModelMessage): boolean {
  return parts[0]?.type === "text";
}
