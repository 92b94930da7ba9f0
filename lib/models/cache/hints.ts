import { sha256Hex } from "@/lib/util/digest";
import type { CacheUse, ModelMessage, RequestProfile } from "../model";
import type { BreakpointField, CacheRules } from "./rules";

const KEY_DIGITS = 32;

/** What a request tells its provider about caching. */
export interface CacheHints {
  key?: string;
  /** The system prompt is always marked, and so are the messages at these indexes. */
  breakpoints?: { field: BreakpointField; at: number[] };
  /** Nothing will read this prompt again, so the provider must not charge for writing it. */
  writesNothing?: true;
}

const digests = new WeakMap<RequestProfile, string>();

/** Undefined if there is nothing to tell. `messages` are in the order in which they are sent. */
export function cacheHintsFor(
  rules: CacheRules,
  profile: RequestProfile,
  messages: readonly ModelMessage[],
  use: CacheUse | undefined,
): CacheHints | undefined {
  const { breakpoint: field } = rules;
  if (!use) return rules.marksEnd ? { writesNothing: true } : undefined;
  if (!field && !rules.key) return undefined;
  return {
    key: rules.key && cacheKeyOf(rules, profile, use),
    breakpoints: field && { field, at: breakpointsIn(messages, use, rules) },
  };
}

/** Requests can read each other's prefixes only if they have the same key. */
export function cacheKeyOf(rules: CacheRules, profile: RequestProfile, use: CacheUse): string {
  const digest = digests.get(profile) ?? sha256Hex(JSON.stringify(profile), KEY_DIGITS);
  digests.set(profile, digest);
  return rules.key === "split" ? sha256Hex(digest + use.scope, KEY_DIGITS) : digest;
}

/**
 * How many messages come before a task that has no reply yet, and so may be a sibling's or a
 * parent's too. Undefined if there is no such task.
 */
export function sharedLength(
  messages: readonly ModelMessage[],
  { task }: CacheUse,
): number | undefined {
  const at = task ? messages.lastIndexOf(task) : -1;
  if (at <= lastReplyIn(messages)) return undefined;
  // A reply takes no breakpoint.
  return messages.findLastIndex(({ role }, before) => before < at && role !== "assistant") + 1;
}

/**
 * With the system prompt's, these make the four that providers allow. The end of the last request
 * is marked again, since a hit is looked for only twenty blocks or messages before a breakpoint.
 */
function breakpointsIn(
  messages: readonly ModelMessage[],
  use: CacheUse,
  rules: CacheRules,
): number[] {
  const lengths = [lastReplyIn(messages), sharedLength(messages, use) ?? 0];
  if (!rules.marksEnd) lengths.push(messages.length);
  return lengths
    .map((length) => length - 1)
    .filter((at) => messages[at]?.role !== "assistant" && at >= 0);
}

function lastReplyIn(messages: readonly ModelMessage[]): number {
  return messages.findLastIndex(({ role }) => role === "assistant");
}
