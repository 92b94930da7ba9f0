import { failAgent } from "@/lib/agent/endings";
import { recordTimelineEvent } from "@/lib/agent/timeline-events";
import { setPhase } from "@/lib/agent/turns";
import { MAX_TURN_CRASHES } from "@/lib/domain/limits";
import type { InterruptedAttempt } from "@/lib/domain/session";
import { waitsInSequence } from "@/lib/store/sequences";
import { isHalted, isPausedOrHeld, waitsForPerson } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { isChild, isExternal, type Agent, type ChildAgent, type Tree } from "@/lib/store/tree";
import { runningWorkflowsOf } from "@/lib/store/workflows";
import { failStartedExternalChildren } from "./external/endings";
import type { SubagentOperation } from "./subagent-operation";
import { CLOCK_SAVE_MS } from "./work-clocks";

const CRASHED_TOO_OFTEN = `The server crashed ${MAX_TURN_CRASHES} times during this turn, so it was stopped.`;

/**
 * Records that nothing in the tree is running any more, and queues it all again. A clean shutdown
 * does this on its way out, which leaves nothing for the next start to take for a crash.
 */
export function recordInterruption(
  tx: Transaction,
  tree: Tree,
  cause: InterruptedAttempt["cause"],
  operationFor: (child: ChildAgent) => SubagentOperation,
): void {
  if (cause === "crash") tx.announceRecovery(tree);
  failStartedExternalChildren(tx, tree);
  const wasAtWork = (agent: Agent): boolean =>
    ["running", "parked"].includes(agent.session.phase) && !waitsForPerson(agent);
  const countsAgainstChat = cause === "crash" && !onlyWaits(tree.root);
  for (const agent of [...tree.unsettled, tree.root].filter(wasAtWork)) {
    const { phase } = agent.session;
    const wasUnfinished = !isHalted(agent) && !isPausedOrHeld(agent);
    if (phase === "running") recordTimelineEvent(tx, agent, { kind: cause });
    // The time of a crash is not known, so its clock stops at the latest that it can have been.
    const latest = (agent.activation?.workingSince ?? tx.now) + CLOCK_SAVE_MS;
    setPhase(tx, agent, "queued", cause === "crash" ? Math.min(latest, tx.now) : tx.now);
    if (!wasUnfinished) continue;
    if (!isChild(agent)) {
      if (countsAgainstChat) countCrash(tx, agent);
    } else if (phase === "running" && !isExternal(agent)) {
      const attempt = { stopReason: "interrupted", cause, at: tx.now } as const;
      operationFor(agent).interrupted?.(tx, agent, attempt);
    }
  }
}

/** Its turn cannot have caused the crash. At the edge, an object that only waits is often ended. */
function onlyWaits(chat: Agent): boolean {
  if (chat.session.phase !== "parked") return false;
  const children = [...chat.tree.unsettled];
  const rests = (child: ChildAgent): boolean =>
    child.session.phase === "parked" || isPausedOrHeld(child) || waitsInSequence(child);
  return runningWorkflowsOf(chat).length > 0 || (children.length > 0 && children.every(rests));
}

function countCrash(tx: Transaction, chat: Agent): void {
  const crashes = chat.session.crashes + 1;
  tx.updateSession(chat, { crashes });
  if (crashes >= MAX_TURN_CRASHES) failAgent(tx, chat, "interrupted", CRASHED_TOO_OFTEN);
}
