import { MAX_JSON_DEPTH } from "@/lib/domain/limits";
import { toolCallsOf, type ImagePart, type Part } from "@/lib/domain/message";
import { isJsonObject, nestsDeeperThan, parseJson } from "@/lib/util/json";
import type { ModelMessage } from "./model";

// Repairs that a conversation needs before any protocol will accept it.

const MAX_TOOL_NAME_CHARS = 64;

const IMAGES_FOLLOW: Part = { type: "context", text: "The tools above returned these images:" };

/**
 * Puts results in the order of their calls, which is how some models pair them. Their images follow
 * as a user's message, the one place where every protocol takes one.
 */
export function toWireOrder(messages: readonly ModelMessage[]): ModelMessage[] {
  const ordered: ModelMessage[] = [];
  let at = 0;
  for (let message = messages[at]; message; message = messages[at]) {
    ordered.push(message);
    const start = ++at;
    while (messages[at]?.role === "tool") at++;
    if (at === start) continue;

    const results = messages.slice(start, at);
    if (results.length > 1) sortByCall(results, message);
    for (const result of results) ordered.push(result);
    if (!results.some(hasImage)) continue;
    ordered.push({ role: "user", parts: [IMAGES_FOLLOW, ...results.flatMap(imagesIn)] });
  }
  return ordered;
}

const isImage = (part: Part): part is ImagePart => part.type === "image";

export const hasImage = ({ parts }: ModelMessage): boolean => parts.some(isImage);

export const imagesIn = ({ parts }: ModelMessage): ImagePart[] => parts.filter(isImage);

function sortByCall(results: ModelMessage[], reply: ModelMessage): void {
  const places = new Map(toolCallsOf(reply.parts).map(({ id }, place) => [id, place]));
  const placeOf = ({ parts }: ModelMessage): number =>
    places.get(parts.find((part) => part.type === "tool-result")?.callId ?? "") ?? 0;
  results.sort((a, b) => placeOf(a) - placeOf(b));
}

/** Endpoints refuse half a surrogate pair, and one in a history would fail every later request. */
export function toWellFormedJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!mayHaveLoneSurrogate(json)) return json;
  return JSON.stringify(value, (_, inner: unknown) =>
    typeof inner === "string" ? inner.toWellFormed() : inner,
  );
}

/** A lone surrogate is serialised as an escape. Checking first avoids the much slower repair. */
export function mayHaveLoneSurrogate(json: string): boolean {
  return json.includes("\\ud");
}

/** A model can write a name that its own endpoint refuses to read back. */
export function sanitizeToolName(name: string): string {
  return name.replace(/[^\w-]/g, "_").slice(0, MAX_TOOL_NAME_CHARS) || "unnamed";
}

/** Strict endpoints parse past arguments, so broken ones are shown inside a valid object. */
export function sanitizeToolArguments(text: string): string {
  const value = parseJson(text);
  if (isJsonObject(value) && !nestsDeeperThan(value, MAX_JSON_DEPTH)) return text;
  return text.trim() ? toWellFormedJson({ invalid_arguments: text }) : "{}";
}
