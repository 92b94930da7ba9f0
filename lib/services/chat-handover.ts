import { and, isNull, sql } from "drizzle-orm";
import { recordAuditEvent } from "@/lib/access/audit";
import { mayRead } from "@/lib/access/policy";
import { runQuery } from "@/lib/db/connection";
import { sqlList } from "@/lib/db/packed-rows";
import { sessions, type SessionRow } from "@/lib/db/schema/trees";
import { withLabels, type LabelledPerson } from "@/lib/domain/mentions";
import { OPERATOR, TEAM_ROLES, type Person } from "@/lib/domain/principal";
import { readTeam } from "@/lib/store/people";
import type { Store } from "@/lib/store/store";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import { isNotFound } from "@/lib/util/problem";

const SKEIN = { id: "skein", name: "Skein" };

/** Takes removed people out of the chats that others can see. Their private chats stay closed. */
export class ChatHandover {
  constructor(private readonly deps: { store: Store; trees: TreeCache }) {}

  /** It goes by the stored rows, so at start-up it finishes what a crash or a restore has left. */
  async run(): Promise<void> {
    const { store, trees } = this.deps;
    for (const id of await this.findChats()) {
      await trees
        .withSession(id, async (chat) => {
          const team = await readTeam(store.database);
          await store.writer.commit((tx) => handOver(tx, chat, team));
        })
        .catch((error: unknown) => {
          // A chat that has been deleted meanwhile needs no owner.
          if (!isNotFound(error)) throw error;
        });
    }
  }

  private async findChats(): Promise<string[]> {
    const { database } = this.deps.store;
    const { id, parentId, ownerId, visibility, memberIds } = sessions;
    const present = sqlList([OPERATOR, ...(await readTeam(database))].map((one) => one.id));
    const lacksOwner = sql`${ownerId} not in ${present} and (${visibility} = 'team' or ${memberIds} <> '[]')`;
    const lacksMember = sql`exists (select 1 from json_each(${memberIds}) where value not in ${present})`;
    const affected = and(isNull(parentId), sql`(${lacksOwner} or ${lacksMember})`);
    const chats = await runQuery(database.select({ id }).from(sessions).where(affected));
    return chats.map((chat) => chat.id);
  }
}

function handOver(tx: Transaction, chat: Agent, team: Person[]): void {
  const isPresent = (id: string): boolean => [OPERATOR, ...team].some((one) => one.id === id);
  const { session } = chat;
  const heir = isPresent(session.ownerId) ? undefined : heirOf(session, team);
  tx.updateSession(chat, {
    ownerId: heir?.id ?? session.ownerId,
    memberIds: session.memberIds.filter((id) => isPresent(id) && id !== heir?.id),
  });
  if (!heir) return;
  recordAuditEvent(tx, chat.tree, SKEIN, {
    action: "chat.handed-over",
    target: chat.id,
    detail: `to ${heir.label}, because its owner was removed`,
  });
}

/** Only someone who can see the chat already: the highest in role, and then the first to join. */
function heirOf(chat: SessionRow, team: Person[]): (Person & LabelledPerson) | undefined {
  return withLabels(team)
    .filter((person) => mayRead(person, chat))
    .toSorted((a, b) => TEAM_ROLES.indexOf(a.role) - TEAM_ROLES.indexOf(b.role))[0];
}
