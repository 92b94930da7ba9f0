import type { ToolCallPart } from "@/lib/domain/message";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";
import { appendToolAnswer, unansweredCalls } from "../conversation";
import { decideToolCall } from "./decision";
import { unblockedCalls } from "./order";
import { isRepeatable, type Toolbox } from "./tool";

const INTERRUPTED =
  "Interrupted: the work was stopped before this call returned, so its outcome is unknown.";
const NOT_RUN = "Not run: the work was stopped before this call began.";

/** The calls that a stop left open. They never run afterwards. */
export function haltedCallsOf(agent: Agent): ToolCallPart[] {
  const open = unansweredCalls(agent.history);
  return open && open.seq <= agent.session.haltedSeq ? open.calls : [];
}

export function answerHaltedCalls(tx: Transaction, agent: Agent, toolbox: Toolbox): void {
  const calls = haltedCallsOf(agent);
  const unblocked = unblockedCalls(calls, toolbox);
  for (const call of calls) {
    const text =
      unblocked.includes(call) && mayHaveBegun(agent, call, toolbox) ? INTERRUPTED : NOT_RUN;
    appendToolAnswer(tx, agent, call, { text, isError: true });
  }
}

/** A repeatable call that needs no approval begins without a record, which saves a commit. */
function mayHaveBegun(agent: Agent, call: ToolCallPart, toolbox: Toolbox): boolean {
  if (agent.session.begunCalls.includes(call.id)) return true;
  const detached = toolbox.named(call.name)?.detached;
  if (detached) return detached.stageOf(agent, call.id) !== "new";
  const decision = decideToolCall(agent, call, toolbox);
  return decision.verdict === "run" && isRepeatable(decision.tool, call);
}
