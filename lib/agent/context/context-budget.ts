import type { Models, RequestProfile } from "@/lib/models/model";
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
  agent: Agent,
  profile: RequestProfile,
  models: Pick<Models, "contextTokens" | "revisionOf">,
  { measured }: ContextWindow,
): number {
  const learnt = learntRoom(agent, models.revisionOf(profile.model));
  const contextTokens = models.contextTokens(profile.model);
  if (contextTokens === undefined) return learnt;
  const profileChars = profileSizes.get(profile) ?? JSON.stringify(profile).length;
  profileSizes.set(profile, profileChars);
  // Code and most scripts take more tokens than English does, which the endpoint's count shows.
  const counted =
    measured?.model === profile.model
      ? (measured.chars + profileChars) / measured.inputTokens
      : Infinity;
  const charsPerToken = Math.max(1, Math.min(MAX_CHARS_PER_TOKEN, counted));
  const listed = Math.floor(contextTokens * USABLE_SHARE * charsPerToken) - profileChars;
  return Math.min(learnt, Math.max(MIN_BUDGET_CHARS, listed));
}

function learntRoom({ session: { overflow } }: Agent, revision: string): number {
  return overflow?.revision === revision ? overflow.roomChars : Infinity;
}

/** Lowers the context budget for the next request. If it cannot go lower, the agent fails. */
export function recordOverflow(
  tx: Transaction,
  agent: Agent,
  refused: { revision: string; chars: number; message: string },
): void {
  const { revision, message } = refused;
  const before = learntRoom(agent, revision);
  const roomChars = Math.floor(Math.min(before, refused.chars) * SHARE_AFTER_OVERFLOW);
  const isHopeless = roomChars < MIN_BUDGET_CHARS;
  tx.updateSession(agent, { overflow: isHopeless ? null : { revision, roomChars } });
  if (isHopeless) failAgent(tx, agent, "error", message);
}
