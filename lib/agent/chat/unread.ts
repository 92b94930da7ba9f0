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
    // Whoever writes in a chat has not seen its children or its threads for that.
    ...(news?.places ?? []).filter(
      (old) => old.personId !== authorId || old.sessionId !== agent.id || old.thread,
    ),
    ...mentioned.filter((one) => one.personId !== authorId).map((one) => ({ ...one, count })),
  ].slice(-MAX_MENTION_PLACES);
  tx.updateSession(agent, { news: { count, authorId, mentions, places } });
}

/** Takes back the marks that lead to a comment, which has been deleted. */
export function forgetMentionsIn(tx: Transaction, chat: Agent, commentId: string): void {
  const { news } = chat.session;
  const gone = news?.places?.filter(({ messageId }) => messageId === commentId) ?? [];
  if (!news || gone.length === 0) return;
  const mentions = { ...news.mentions };
  for (const { personId, count } of gone)
    if (mentions[personId] === count) delete mentions[personId];
  const places = news.places?.filter((place) => !gone.includes(place));
  tx.updateSession(chat, { news: { ...news, mentions, places } });
}
