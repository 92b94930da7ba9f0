import type { StopReason } from "@/lib/domain/session";
import { hasEnded } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { isChild, type Agent, type ChildAgent } from "@/lib/store/tree";
import { setAsks } from "./asks";
import { addNews } from "./news";
import { stopTurn } from "./turns";

// The first of these to commit decides an activation's outcome; later ones change nothing.

/** Makes the arguments of the call in row `seq` the result, and closes admission. */
export function capture(tx: Transaction, child: ChildAgent, seq: number, callId: string): void {
  tx.updateActivation(child, { stopReason: "completed", resultSeq: seq, resultCallId: callId });
}

/** Ends an activation without a result, and cancels everything that it owns. */
export function abandon(
  tx: Transaction,
  child: ChildAgent,
  stopReason: Exclude<StopReason, "completed">,
  error: string,
): void {
  if (hasEnded(child)) return;
  tx.updateActivation(child, { stopReason, error });
  tx.updateSession(child, { haltedSeq: child.session.lastSeq });
  setAsks(tx, child, []);
  for (const owned of child.unsettledChildren) {
    if (owned.activation.ownedBy !== "parent") continue;
    const cause = stopReason === "cancelled" ? error : "Cancelled because its parent failed.";
    abandon(tx, owned, "cancelled", cause);
  }
}

/** Cancels the agent, if it is a child, and all its descendants, whoever owns them. */
export function cancelSubtree(tx: Transaction, agent: Agent, byWhom: string): void {
  for (const child of agent.tree.unsettled) {
    if (child.isWithin(agent)) abandon(tx, child, "cancelled", byWhom);
  }
}

/** A child's failure goes to its recipient. A chat's stops the turn, and waits for a person. */
export function fail(
  tx: Transaction,
  agent: Agent,
  stopReason: Exclude<StopReason, "completed" | "cancelled">,
  message: string,
): void {
  if (isChild(agent)) return abandon(tx, agent, stopReason, message);
  addNews(tx, agent, agent.id);
  stopTurn(tx, agent, { reason: "error", message });
}
