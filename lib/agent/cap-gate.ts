import type { Database } from "@/lib/db/connection";
import type { CapPause } from "@/lib/db/schema/trees";
import { OPERATOR } from "@/lib/domain/principal";
import { ownerNames, readTeam } from "@/lib/store/people";
import type { Tree } from "@/lib/store/tree";
import type { Caps } from "./caps";
import { markUnread } from "./chat/unread";
import type { Step, StepWork } from "./operation";
import { setTreePause } from "./timeline-events";

const dayName = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeZone: "UTC" });

/** What an agent does in place of spending, once its owner's cap or the team's is reached. */
export type CapGate = (tree: Tree) => StepWork | "park" | undefined;

export function createCapGate(caps: Caps, database: Database): CapGate {
  async function pause({ agent: { tree }, commit }: Step): Promise<void> {
    const { root } = tree;
    const { ownerId: id } = root.session;
    const nameOf = ownerNames(await readTeam(database));
    await commit((tx) => {
      const capPause = capPauseFor(caps, { id, name: nameOf(id) });
      if (!capPause || root.session.capPause) return;
      setTreePause(tx, tree, { capPause });
      markUnread(tx, root, root.id);
    });
  }

  return ({ root: { session } }) => {
    if (session.capPause) return "park";
    return caps.reachedBy(session.ownerId) ? pause : undefined;
  };
}

/** How this person's chats are paused as things stand, if they are. */
export function capPauseFor(caps: Caps, owner: CapPause["owner"]): CapPause | null {
  const reached = caps.reachedBy(owner.id);
  if (!reached) return null;
  const { isTeams, allowance, resetsAt } = reached;
  const chats = owner.id === OPERATOR.id ? "The operator's chats" : `${owner.name}'s chats`;
  const whose = isTeams ? "The team has reached its monthly" : `${chats} have reached their daily`;
  const message = `${whose} cap of ${allowance}. Nothing is lost: work goes on at 00:00 UTC on ${dayName.format(resetsAt)}, or when an admin raises the cap.`;
  return { owner, pause: { reason: "cap", message, liftsAt: resetsAt } };
}
