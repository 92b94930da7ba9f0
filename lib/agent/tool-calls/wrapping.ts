// A call through `more_tools` is stored as the call that it wraps, and wrapped again only in
// requests. So nothing between the model's reply and its next request can tell the two apart.
import { MAX_JSON_DEPTH } from "@/lib/domain/limits";
import type { Part, ToolCallPart } from "@/lib/domain/message";
import type { StoredPart } from "@/lib/domain/stored-parts";
import { sanitizeToolArguments } from "@/lib/models/wire-history";
import { isJsonObject, nestsDeeperThan, parseJson } from "@/lib/util/json";

export const MORE_TOOLS = "more_tools";

/** Any other call is left as it is, and so is one that is malformed, which its tool then refuses. */
export function unwrapCall(call: ToolCallPart): ToolCallPart {
  const given = call.name === MORE_TOOLS ? parseJson(call.arguments) : undefined;
  if (!isJsonObject(given) || nestsDeeperThan(given, MAX_JSON_DEPTH + 1)) return call;
  const { action, name, arguments: inner, ...others } = given;
  // Arguments that were written beside `arguments` must not be dropped in silence.
  const isCall = action === "call" && Object.keys(others).length === 0;
  if (!isCall || typeof name !== "string" || name === "") return call;
  // Some models write an object that has no schema as a string of JSON.
  const args = typeof inner === "string" ? inner : JSON.stringify(inner ?? {});
  return { ...call, name, arguments: args, isWrapped: true };
}

export function isWrapped(part: StoredPart): boolean {
  return "isWrapped" in part;
}

/** A call or its answer as the model knows it. Some endpoints refuse a name that is not offered. */
export function rewrapPart(part: Part): Part {
  if (!isWrapped(part)) return part;
  if (part.type === "tool-result") return { ...part, name: MORE_TOOLS };
  if (part.type !== "tool-call") return part;
  const inner = sanitizeToolArguments(part.arguments);
  const args = `{"action":"call","name":${JSON.stringify(part.name)},"arguments":${inner}}`;
  return { ...part, name: MORE_TOOLS, arguments: args };
}
