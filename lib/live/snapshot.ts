import type { Projection } from "@/lib/access/projection";
import type { MessageRow } from "@/lib/db/schema/trees";
import type { SnapshotEvent } from "@/lib/domain/events";
import type { Page } from "@/lib/store/queries";
import { threadsWithin } from "@/lib/store/threads";
import { isChild, type Agent } from "@/lib/store/tree";

export function snapshotOf(
  agent: Agent,
  projection: Projection,
  newest: Page<MessageRow>,
  now: number,
): SnapshotEvent {
  const subtree = [...agent.tree.agents.values()].filter((other) => other.isWithin(agent));
  return {
    type: "snapshot",
    sessionId: agent.id,
    now,
    session: projection.session(agent),
    ancestors: projection.ancestors(agent),
    messages: newest.rows.map((row) => projection.message(row, "all")),
    next: newest.next,
    pending: projection.pending(agent.inbox, "all"),
    draft: projection.draft(agent),
    cards: subtree
      .filter(isChild)
      .filter((child) => projection.hasCard(child))
      .map((child) => projection.card(child)),
    workflows: agent.workflows.map((row) => projection.workflow(row)),
    threads: projection.threads(threadsWithin(agent)),
  };
}
