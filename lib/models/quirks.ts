import type { ModelError } from "./model";

/**
 * Adjustments to a request, each with the error text that calls for it. No list says which
 * endpoint needs which, so they are learned from errors. The first match is tried first.
 */
const QUIRKS = {
  "no-usage-option": /stream_options|include_usage/i,
  "reasoning-on-every-reply":
    /reasoning_content.{0,80}(passed back|missing|required)|missing.{0,20}reasoning_content/i,
  "no-reasoning-field":
    /messages.{0,60}reasoning.{0,80}(unsupported|not permitted|unknown)|(unknown|unexpected) (field|property).{0,6}reasoning_(content|details)/i,
  "placeholder-signatures": /missing.{0,20}thought_signature/i,
  "alternating-roles": /must alternate|role .{1,2}user.{1,2} after|successive user/i,
  "no-reasoning-summary": /reasoning\.summary|reasoning summaries/i,
  "no-temperature": /temperature/i,
  "no-effort":
    /effort|support.{0,20}(thinking|reasoning)|thinking.{0,40}(not supported|not available)/i,
  "no-web-search": /web[_ ]search|google_?search|search grounding/i,
  "no-cache-hints": /cache_control|prompt_cache/i,
};
export type Quirk = keyof typeof QUIRKS;

const BAD_REPLAY =
  /signature|thinking.{0,20}block|encrypted|reasoning.{0,30}item|item.{0,60}reasoning/i;
const BAD_IMAGE = /image|vision|multimodal/i;
/** Text-only servers often refuse an image as a mere error of type, without naming it. */
const BAD_SHAPE = new Set([400, 413, 415, 422]);
const BAD_FIELD = new Set([400, 422]);

/** The parts of one request that it could do without. */
export interface OptionalParts {
  images: readonly object[];
  replays: readonly object[];
  /** It has cache hints, which this model has never yet accepted. */
  hasUntriedHints: boolean;
}

export type Workaround = { quirk: Quirk } | { omit: readonly object[] };

/** Picks an untried change that might make a rejected request succeed, if there is one. */
export function chooseWorkaround(
  { refusal, retry, overflow }: ModelError,
  isUntried: (quirk: Quirk) => boolean,
  { images, replays, hasUntriedHints }: OptionalParts,
): Workaround | undefined {
  if (!refusal || retry?.isRateLimit) return undefined;
  const { status, words } = refusal;
  if (overflow && status !== 413) return undefined;
  // Of these, only a chat template's complaint ever comes as a server error.
  const quirks: Quirk[] = status < 500 ? (Object.keys(QUIRKS) as Quirk[]) : ["alternating-roles"];
  const quirk = quirks.find((one) => isUntried(one) && QUIRKS[one].test(words));
  if (quirk) return { quirk };
  if (replays.length > 0 && BAD_REPLAY.test(words)) return { omit: replays };
  if (images.length > 0 && (BAD_SHAPE.has(status) || BAD_IMAGE.test(words)))
    return { omit: images };
  // A gateway may pass on a refusal without its words.
  if (hasUntriedHints && BAD_FIELD.has(status)) return { quirk: "no-cache-hints" };
  return undefined;
}
