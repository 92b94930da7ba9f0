import { hasBacklog } from "@/lib/agent/context/passes";
import type { ToolAnswer } from "@/lib/agent/conversation";
import { failAgent } from "@/lib/agent/endings";
import { listFaults } from "@/lib/agent/reply-review";
import { validateResult, SUMMARY_SCHEMA } from "@/lib/agent/result/schema";
import { resultSchemaOf, submitResult } from "@/lib/agent/result/submission";
import type { ClosingTool } from "@/lib/agent/tool-calls/tool";
import { hasDueInput } from "@/lib/agent/turns";
import { MAX_REJECTED_RESULTS } from "@/lib/domain/limits";
import { argumentsOf } from "@/lib/domain/message";
import { isHalted, ownsUnsettledChildren } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { isChild, type Agent, type ChildAgent } from "@/lib/store/tree";
import { fenceCode } from "@/lib/util/code-fence";
import type { Json } from "@/lib/util/json";

export const finalOutputTool: ClosingTool = {
  name: "final_output",
  description:
    "Hand in the result of a delegated task, or of a recipe that asks for one. Call it last, when any children of yours have reported. An ordinary chat is answered in text instead.",
  parameters: (resultSchema) => resultSchema ?? SUMMARY_SCHEMA,

  conclude(tx, agent, call, seq, shown) {
    if (isHalted(agent)) return refusal("Your task had already ended.");
    if (hasBacklog(agent.history)) {
      return refusal("You have unread input, which follows in passes. Call again after the last.");
    }
    const args = argumentsOf(call);
    const faults = validateResult(args, resultSchemaOf(agent)).join(" ");
    if (!isChild(agent) && resultSchemaOf(agent)) return submitChatResult(tx, agent, args, faults);
    if (!isChild(agent)) {
      if (faults) return refusal(`${faults} You are not a child agent: answer in text.`);
      const { summary } = args as { summary: string };
      return { text: "Shown as your answer.", reply: summary.trim() || undefined };
    }
    if (faults) return rejectResult(tx, agent, faults);
    if (hasDueInput(agent)) {
      const reason = "You have unread input, which follows. Take it into account, and call again.";
      return { ...refusal(reason), notes: { postponed: "input" } };
    }
    if (ownsUnsettledChildren(agent)) {
      const reason = "Children of yours are still at work. Call again when they have all ended.";
      return { ...refusal(reason), notes: { postponed: "children", parked: true } };
    }
    if (shown?.faults?.some(({ isMendable }) => isMendable) && mayMend(agent)) {
      const reason = `People would see an error in place of part of it:\n${listFaults(shown.faults)}\nPut that right or leave it out, and call again.`;
      return { ...refusal(reason), notes: { faults: shown.faults } };
    }
    return { text: "Accepted.", notes: submitResult(tx, agent, seq, call.id, shown?.files) };
  },
};

/** Once for each task. A result with a schema is data, whose links may be anyone's. */
function mayMend({ activation, history }: ChildAgent): boolean {
  const last = history.findLast(
    ({ role, notes }) => notes.task ?? (role === "tool" && notes.faults),
  );
  return activation.schema === null && !last?.notes.faults;
}

/** The result of a chat whose recipe has a schema is shown as its answer. */
function submitChatResult(
  tx: Transaction,
  chat: Agent,
  args: Json | undefined,
  faults: string,
): ToolAnswer & { reply?: string } {
  if (faults) return rejectResult(tx, chat, faults);
  if (ownsUnsettledChildren(chat)) {
    const reason = "Children of yours are still at work. End your reply to wait for their notices.";
    return { ...refusal(reason), notes: { postponed: "children" } };
  }
  const reply = fenceCode(JSON.stringify(args, null, 2), "json");
  return { text: "Accepted.", notes: { submitted: true }, reply };
}

function rejectResult(tx: Transaction, agent: Agent, faults: string): ToolAnswer {
  // A chat has no activation, and its count starts again after each failure.
  const earlier =
    agent.activation?.rejectedResults ??
    agent.history.filter(({ notes }) => notes.rejected).length % MAX_REJECTED_RESULTS;
  const count = earlier + 1;
  if (isChild(agent)) tx.updateActivation(agent, { rejectedResults: count });
  if (count >= MAX_REJECTED_RESULTS) {
    failAgent(tx, agent, "error", `Its result broke the schema ${count} times. ${faults}`);
  }
  const attempt = `attempt ${count} of ${MAX_REJECTED_RESULTS}`;
  const answer = refusal(`The arguments break the schema (${attempt}). ${faults}`);
  return isChild(agent) ? answer : { ...answer, notes: { rejected: true } };
}

function refusal(reason: string): ToolAnswer {
  return { text: `Refused. ${reason}`, isError: true };
}
