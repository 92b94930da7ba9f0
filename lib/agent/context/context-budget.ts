import type { RequestProfile } from "@/lib/models/model";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";
import { failAgent } from "../endings";
import type { ContextWindow } from "./window";

/** The rest of the context is left for the reply, and for errors of estimate. */
const USABLE_SHARE = 0.8;
const MAX_CHARS_PER_TOKEN = 3.5;
/** After an overflow, the next request may be this share of the one that was refused. */
const SHARE_AFTER_OVERFLOW = 0.7;
/** Below this no conversation can be held, so an overflow is not the conversation's fault. */
const MIN_BUDGET_CHARS = 2_000;

const profileSizes = new WeakMap<RequestProfile, number>();

/** How many characters of conversation a request may hold. Infinite while nothing says otherwise. */
export function contextBudget(
  { session: { overflow } }: Agent,
  profile: RequestProfile,
  contextTokens: number | undefined,
  { measured }: ContextWindow,
): number {
  const learnt = overflow?.model === profile.model ? overflow.roomChars : Infinity;
  if (contextTokens === undefined) return learnt;
  const profileChars = profileSizes.get(profile) ?? JSON.stringify(profile).length;
  profileSizes.set(profile, profileChars);
  // Code and most scripts take more tokens than English does, which the endpoint's count shows.
  const counted = measured ? (measured.chars + profileChars) / measured.inputTokens : Infinity;
  const charsPerToken = Math.max(1, Math.min(MAX_CHARS_PER_TOKEN, counted));
  const listed = Math.floor(contextTokens * USABLE_SHARE * charsPerToken) - profileChars;
  return Math.min(learnt, Math.max(MIN_BUDGET_CHARS, listed));
}

/** Lowers the context budget for the next request. If it cannot go lower, the agent fails. */
export function recordOverflow(
  tx: Transaction,
  agent: Agent,
  refused: { model: string; chars: number; message: string },
): void {
  const { model, message } = refused;
  const { overflow } = agent.session;
  const before = overflow?.model === model ? overflow.roomChars : Infinity;
  const roomChars = Math.floor(Math.min(before, refused.chars) * SHARE_AFTER_OVERFLOW);
  const isHopeless = roomChars < MIN_BUDGET_CHARS;
  tx.updateSession(agent, { overflow: isHopeless ? null : { model, roomChars } });
  if (isHopeless) failAgent(tx, agent, "error", message);
}
