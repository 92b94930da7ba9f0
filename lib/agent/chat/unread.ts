import { MAX_MENTION_PLACES } from "@/lib/domain/limits";
import type { MentionPlace } from "@/lib/domain/mentions";
import type { Transaction } from "@/lib/store/transaction";
import { isChild, type Agent } from "@/lib/store/tree";

/** Makes a chat unread for everyone but the author, who is taken to have read it. */
export function markUnread(
  tx: Transaction,
  agent: Agent,
  authorId: string,
  mentioned: (MentionPlace & { personId: string })[] = [],
): void {
  if (isChild(agent)) return;
  const { news } = agent.session;
  const count = (news?.count ?? 0) + 1;
  const mentions = { ...news?.mentions };
  for (const { personId } of mentioned) mentions[personId] = count;
  delete mentions[authorId];
  const places = [
    // Whoever writes in a chat has not seen its children for that.
    ...(news?.places ?? []).filter(
      (old) => old.personId !== authorId || old.sessionId !== agent.id,
    ),
    ...mentioned.filter((one) => one.personId !== authorId).map((one) => ({ ...one, count })),
  ].slice(-MAX_MENTION_PLACES);
  tx.updateSession(agent, { news: { count, authorId, mentions, places } });
}
