import { sleep, unlessAborted, type Clock } from "@/lib/util/clock";
import { CHARS_PER_TOKEN, estimateMessageChars, estimateProfileChars } from "../estimate";
import type { CacheUse, ModelMessage, RequestProfile } from "../model";
import { cacheKeyOf, sharedLength } from "./hints";
import type { CacheRules } from "./rules";

export const MAX_SIBLING_WAIT_MS = 2_000;
const MAX_REMEMBERED_PREFIXES = 10_000;

/** A request's part in filling the cache. */
export interface CacheWrite {
  /** Its response has begun, so its prefixes can be read. */
  begin(): void;
  /** It is over, whether or not it began. */
  end(): void;
}

/**
 * Follows which prefixes one model has cached. A prefix can be read only once the response to the
 * request that wrote it has begun, so siblings that are sent together would all pay for it.
 *
 * A prefix is known by its key and its length alone. That is cheap, and a mistake costs only a
 * short wait or a miss.
 */
export class PrefixTracker {
  /** When each was last used, oldest first. */
  private readonly usedAt = new Map<string, number>();
  /** Resolves when the request that writes it has begun or failed, or has had its time. */
  private readonly writing = new Map<string, Promise<void>>();

  constructor(
    private readonly clock: Clock,
    private readonly rules: CacheRules,
  ) {}

  /** Resolves when the request should be sent. Rejects if the signal aborts first. */
  async admit(
    profile: RequestProfile,
    messages: readonly ModelMessage[],
    use: CacheUse,
    signal: AbortSignal,
  ): Promise<CacheWrite> {
    const key = cacheKeyOf(this.rules, profile, use);
    const idOf = (chars: number): string => `${key} ${chars}`;
    const fixed = estimateProfileChars(profile);
    let whole = fixed;
    const ends = [fixed, ...messages.map((message) => (whole += estimateMessageChars(message)))];
    const sharedCount = sharedLength(messages, use);
    const shared = sharedCount === undefined ? [] : ends.slice(0, sharedCount + 1);

    const warm = shared.findLast((chars) => this.isWarm(idOf(chars))) ?? 0;
    const worthWaitingFor = [...shared.slice(0, 1), ...shared.slice(-1)]
      .filter((chars) => chars - warm >= this.rules.minTokens * CHARS_PER_TOKEN)
      .map(idOf);
    const sibling = worthWaitingFor.map((id) => this.writing.get(id)).findLast(Boolean);
    if (sibling) await unlessAborted(sibling, signal);
    const release = sibling ? undefined : this.claim(worthWaitingFor);

    const sentAt = this.clock.steadyNow();
    const written = [fixed, ...shared.slice(-1), whole]
      .filter((chars) => chars >= this.rules.minTokens * CHARS_PER_TOKEN)
      .map(idOf);
    return {
      begin: () => {
        for (const id of written) this.remember(id, sentAt);
        release?.();
      },
      end: () => release?.(),
    };
  }

  /** Has siblings wait for these prefixes, until the function that it returns is called. */
  private claim(ids: string[]): (() => void) | undefined {
    if (ids.length === 0) return undefined;
    const claim = new AbortController();
    const over = sleep(this.clock, MAX_SIBLING_WAIT_MS, claim.signal).then(() => {
      for (const id of ids) this.writing.delete(id);
    });
    for (const id of ids) this.writing.set(id, over);
    return () => claim.abort();
  }

  private isWarm(id: string): boolean {
    return this.clock.steadyNow() - (this.usedAt.get(id) ?? -Infinity) < this.rules.lifetimeMs;
  }

  private remember(id: string, at: number): void {
    this.usedAt.delete(id);
    this.usedAt.set(id, at);
    if (this.usedAt.size <= MAX_REMEMBERED_PREFIXES) return;
    const [oldest = ""] = this.usedAt.keys();
    this.usedAt.delete(oldest);
  }
}
