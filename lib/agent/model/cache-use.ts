import type { MessageRow } from "@/lib/db/schema/trees";
import type { CacheUse, ModelMessage } from "@/lib/models/model";
import { isChild, type Agent } from "@/lib/store/tree";

/** OpenAI serves about 15 calls a minute under one cache key, and a child makes about three. */
const CHILDREN_PER_SCOPE = 5;

export function cacheUseOf(
  agent: Agent,
  messages: readonly (ModelMessage & Pick<MessageRow, "notes">)[],
): CacheUse {
  const task = isChild(agent) ? messages.findLast(({ notes }) => notes.task) : undefined;
  return { scope: scopeOf(agent), task };
}

/** A person's chats have one scope, so that a branch reads its original's prefix as a fork does. */
function scopeOf(agent: Agent): string {
  if (!isChild(agent)) return agent.session.ownerId;
  if (agent.session.inheritedSeq > 0) return scopeOf(agent.parent);
  const { rootId, position } = agent.entry;
  return `${rootId} ${Math.ceil(position / CHILDREN_PER_SCOPE)}`;
}
