import { isClosingReply } from "@/lib/agent/conversation";
import { deferNotices, endDeferral } from "@/lib/agent/deferrals";
import { wakeChat } from "@/lib/agent/turns";
import type { GroupMembership } from "@/lib/db/schema/groups";
import type { ActivationRow, MessageRow } from "@/lib/db/schema/trees";
import { FIRST_DEFERRAL_MS, MAX_NARROW_GROUP } from "@/lib/domain/limits";
import { endedIn, type GroupTally } from "@/lib/domain/message";
import { statusAfter, type WakeMode } from "@/lib/domain/session";
import { isHalted } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { isSettled, type Agent, type ChildAgent, type Tree } from "@/lib/store/tree";
import { sha256Hex } from "@/lib/util/digest";

/**
 * For a child that the parent starts now. A turn is known by the row at which the one before it
 * ended, since a child's phase, or a chat's in the foreground, stays the same from one to the next.
 */
export function groupOfTurn(parent: Agent, wake?: WakeMode): GroupMembership {
  const { activation, session, cachedHistory } = parent;
  const seq = Math.max(session.haltedSeq, cachedHistory?.findLast(endsTurn)?.seq ?? 0);
  return { id: `${activation?.number ?? 0}.${seq}`, wake, timeouts: 0 };
}

function endsTurn(row: MessageRow): boolean {
  return row.notes.parked === true || isClosingReply(row);
}

/** Undefined unless its group is one to be heard from, and shown, as a whole. */
export function tallyOfGroup({ tree, activation }: ChildAgent): GroupTally | undefined {
  const { group } = activation;
  const members = tree.groupOf(activation);
  if (!group || (group.wake !== "all" && members.size <= MAX_NARROW_GROUP)) return undefined;
  // A branch inherits notices, whose groups must not be taken for its own.
  const id = sha256Hex(`${activation.parentId}/${group.id}`, 12);
  const tally = { id, size: members.size, completed: 0, failed: 0, cancelled: 0 };
  for (const member of members.values()) {
    if (isSettled(member)) tally[statusAfter(member.stopReason)]++;
  }
  return tally;
}

/** Call this as the child settles, before its notice is stored. True if that will wake nobody. */
export function deferForGroup(tx: Transaction, child: ChildAgent, tally: GroupTally): boolean {
  const { group, stopReason } = child.activation;
  const isFirstFailure = statusAfter(stopReason) === "failed" && tally.failed === 1;
  if (isFirstFailure || endedIn(tally) === tally.size) return false;
  if (!group || group.wake === "each" || isHalted(child.parent)) return false;
  deferNotices(tx, child.parent, group.id, FIRST_DEFERRAL_MS * 2 ** group.timeouts);
  return true;
}

/** Has the agent read every notice that has arrived. */
export function wakeForNotices(tx: Transaction, agent: Agent): void {
  endDeferral(tx, agent);
  wakeChat(tx, agent);
}

/** The group's results have lain unread for long enough. Its next ones wait twice as long. */
export function timeOutGroup(tx: Transaction, parent: Agent, groupId: string): void {
  for (const child of parent.unsettledChildren) {
    const { group } = child.activation;
    if (group?.id !== groupId) continue;
    tx.updateActivation(child, { group: { ...group, timeouts: group.timeouts + 1 } });
  }
  wakeForNotices(tx, parent);
}

const FIRST_NOTE =
  "A notice will bring its result. To wait, end your reply without a tool call. It may be empty.";

/** What `delegate` says of waking. It is said once for a group, since the parent reads every answer. */
export function wakeNoteFor(tree: Tree, activation: ActivationRow): string | undefined {
  let place = 0;
  for (const { id, group } of tree.groupOf(activation).values()) {
    const isWide = ++place > MAX_NARROW_GROUP;
    const gathers = group?.wake ? group.wake === "all" : isWide;
    if (id !== activation.id) {
      if (gathers) return undefined;
    } else if (gathers) {
      return "This turn's children report together: you are woken when all have ended, when one first fails, or if results wait for minutes.";
    } else return place === 1 ? FIRST_NOTE : undefined;
  }
  return undefined;
}
