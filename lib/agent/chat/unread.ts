import type { Transaction } from "@/lib/store/transaction";
import { isChild, type Agent } from "@/lib/store/tree";

/** Makes a chat unread for everyone but the author, who is taken to have read it. */
export function markUnread(
  tx: Transaction,
  agent: Agent,
  authorId: string,
  mentionedIds: readonly string[] = [],
): void {
  if (isChild(agent)) return;
  const { news } = agent.session;
  const count = (news?.count ?? 0) + 1;
  const mentions = { ...news?.mentions };
  for (const id of mentionedIds) mentions[id] = count;
  delete mentions[authorId];
  tx.updateSession(agent, { news: { count, authorId, mentions } });
}
