import type { ToolAnswer } from "@/lib/agent/conversation";
import { abandon, fail } from "@/lib/agent/endings";
import { resultSchemaOf, submit } from "@/lib/agent/recipe-result";
import { faultsIn, SUMMARY_SCHEMA } from "@/lib/agent/result-schema";
import type { ClosingTool } from "@/lib/agent/tool";
import { hasDueInput } from "@/lib/agent/turns";
import type { Json } from "@/lib/domain/json";
import { MAX_REJECTED_RESULTS } from "@/lib/domain/limits";
import { argumentsOf } from "@/lib/domain/message";
import { isHalted, ownsUnsettledChildren } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { isChild, type Agent, type ChildAgent } from "@/lib/store/tree";

export const finalOutput: ClosingTool = {
  name: "final_output",
  description:
    "Finish the task that was delegated to you. The arguments are your result, and must be complete in themselves. Call it once, last, when you have read every message and all your own children have reported.",
  parameters: (resultSchema) => resultSchema ?? SUMMARY_SCHEMA,

  conclude(tx, agent, call, seq) {
    if (isHalted(agent)) return refusal("Your task had already ended.");
    const args = argumentsOf(call);
    const faults = faultsIn(args, resultSchemaOf(agent)).join(" ");
    if (!isChild(agent) && resultSchemaOf(agent)) return handIn(tx, agent, args, faults);
    if (!isChild(agent)) {
      if (faults) return refusal(`${faults} You are not a child agent: answer in text.`);
      const { summary } = args as { summary: string };
      return { text: "Shown as your answer.", reply: summary.trim() || undefined };
    }
    if (faults) return reject(tx, agent, faults);
    if (hasDueInput(agent)) {
      return refusal("You have unread input, which follows. Take it into account, and call again.");
    }
    if (ownsUnsettledChildren(agent)) {
      const reason = "Children of yours are still at work. Call again when they have all ended.";
      return { ...refusal(reason), notes: { parked: true } };
    }
    return { text: "Accepted.", notes: submit(tx, agent, seq, call.id) };
  },
};

/** The result of a chat whose recipe has a schema is shown as its answer. */
function handIn(
  tx: Transaction,
  chat: Agent,
  args: Json | undefined,
  faults: string,
): ToolAnswer & { reply?: string } {
  if (faults) return rejectChat(tx, chat, faults);
  if (ownsUnsettledChildren(chat)) {
    return refusal(
      "Children of yours are still at work. End your reply to wait for their notices.",
    );
  }
  const reply = ["```json", JSON.stringify(args, null, 2), "```"].join("\n");
  return { text: "Accepted.", notes: { submitted: true }, reply };
}

function rejectChat(tx: Transaction, chat: Agent, faults: string): ToolAnswer {
  const earlier = chat.history!.filter(({ notes }) => notes.rejected).length;
  if ((earlier + 1) % MAX_REJECTED_RESULTS === 0) {
    fail(tx, chat, "error", `The result broke the schema ${MAX_REJECTED_RESULTS} times. ${faults}`);
  }
  return { ...refusal(`The arguments break the schema. ${faults}`), notes: { rejected: true } };
}

function refusal(reason: string): ToolAnswer {
  return { text: `Refused. ${reason}`, isError: true };
}

function reject(tx: Transaction, child: ChildAgent, faults: string): ToolAnswer {
  const rejectedResults = child.activation.rejectedResults + 1;
  tx.updateActivation(child, { rejectedResults });
  if (rejectedResults >= MAX_REJECTED_RESULTS) {
    abandon(tx, child, "error", `Its result broke the schema ${rejectedResults} times. ${faults}`);
  }
  const attempt = `attempt ${rejectedResults} of ${MAX_REJECTED_RESULTS}`;
  return refusal(`The arguments break the schema (${attempt}). ${faults}`);
}
