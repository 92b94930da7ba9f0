import type { MessageRow } from "@/lib/db/schema/trees";
import { WORKSPACE_MOUNT } from "@/lib/domain/files";
import { quote } from "@/lib/domain/quoting";
import type { RecipeRetry } from "@/lib/domain/recipes";
import { isHalted, ownsUnsettledChildren } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { isChild, type Agent } from "@/lib/store/tree";
import { required } from "@/lib/util/assert";
import { asTitle, pluralize, lastChars } from "@/lib/util/text";
import { guidanceMessage, lastExchangeRow, newCallId, toolResultOf } from "../conversation";
import { captureResult, failAgent } from "../endings";
import type { Operation } from "../operation";
import { hasFinishedReplying, owesResult } from "../result/submission";
import { hasDueInput } from "../turns";

const MAX_TRIES_WITHOUT_VERDICT = 5;
const QUOTED_OUTPUT_CHARS = 4_000;
const QUOTED_COMMAND_CHARS = 200;

type CheckAction = (tx: Transaction) => void;

/**
 * Runs a recipe's checks whenever its agent would finish. Each is a `shell` call in a row that the
 * model does not see, so approvals, stops and crashes treat it as any other call.
 */
export const recipeChecks: Operation = {
  plan(agent) {
    const retry = agent.session.setup?.retry;
    if (!retry || !nextAction(agent, retry)) return undefined;
    return (step) =>
      step.commit((tx) => {
        if (!isHalted(agent) && !hasDueInput(agent)) nextAction(agent, retry)?.(tx);
      });
  },
};

function nextAction(agent: Agent, retry: RecipeRetry): CheckAction | undefined {
  const last = lastExchangeRow(agent);
  const isDone = isChild(agent)
    ? last?.notes.submitted
    : hasFinishedReplying(agent) && !owesResult(agent);
  if (!last || !isDone || ownsUnsettledChildren(agent)) return undefined;
  const answers = agent.history.slice(last.seq).filter(({ role }) => role === "tool");

  for (const [at, command] of retry.checks.entries()) {
    const tries = answers.filter(({ notes }) => notes.check === at);
    const latest = tries.at(-1);
    if (latest && !toolResultOf(latest).isError) continue;
    if (latest?.notes.commandFailed) return afterFailure(agent, retry, command, answers, latest);
    const wasRefused = latest?.notes.answered?.allow === false;
    if (latest && (wasRefused || tries.length >= MAX_TRIES_WITHOUT_VERDICT)) {
      const why = `The check ${quoteCommand(command)} could not be run. ${toolResultOf(latest).text}`;
      return (tx) => giveUp(tx, agent, why);
    }
    return (tx) => appendCheckCall(tx, agent, at, command, retry.timeoutSeconds);
  }
  if (!isChild(agent)) return undefined;
  const reply = required(
    agent.history.findLast(({ role, seq }) => role === "assistant" && seq < last.seq),
    "an answer follows its call",
  );
  return (tx) => captureResult(tx, agent, reply.seq, toolResultOf(last).callId, last.notes.files);
}

function afterFailure(
  agent: Agent,
  retry: RecipeRetry,
  command: string,
  answers: MessageRow[],
  failed: MessageRow,
): CheckAction {
  const history = agent.history;
  const sinceGivingUp = history.slice(history.findLastIndex(({ notes }) => notes.gaveUp) + 1);
  const attempt = sinceGivingUp.filter(({ notes }) => notes.retried).length + 1;
  if (attempt > retry.maxRetries) {
    const why = `The check ${quoteCommand(command)} still failed after ${pluralize(attempt, "attempt")}.`;
    return (tx) => giveUp(tx, agent, why);
  }
  const { onFailure, onFailureTimeoutSeconds } = retry;
  if (onFailure && !answers.some(({ notes }) => notes.check === "on_failure")) {
    return (tx) => appendCheckCall(tx, agent, "on_failure", onFailure, onFailureTimeoutSeconds);
  }
  const output = quote(lastChars(toolResultOf(failed).text, QUOTED_OUTPUT_CHARS));
  const cleanup = onFailure ? ` The recipe's cleanup then ran: ${quoteCommand(onFailure)}.` : "";
  const text = `Your work is not done: the recipe's check ${quoteCommand(command)} failed, with the output ${output}.${cleanup} Put it right, and finish again. This is retry ${attempt} of ${retry.maxRetries}.`;
  return (tx) => void tx.append(agent, { ...guidanceMessage(text), notes: { retried: true } });
}

function appendCheckCall(
  tx: Transaction,
  agent: Agent,
  check: number | "on_failure",
  script: string,
  timeout: number,
): void {
  const command = agent.session.cwd ? `cd ${WORKSPACE_MOUNT}\n${script}` : script;
  const args = JSON.stringify({ command, timeout });
  tx.append(agent, {
    role: "assistant",
    author: agent.actor,
    parts: [{ type: "tool-call", id: newCallId(tx), name: "shell", arguments: args }],
    agentVisible: false,
    notes: { synthetic: true, check },
  });
}

/** The row gives a person's Retry something to answer, and starts the count again. */
function giveUp(tx: Transaction, agent: Agent, why: string): void {
  tx.append(agent, { ...guidanceMessage(why), notes: { gaveUp: true } });
  failAgent(tx, agent, "error", why);
}

function quoteCommand(command: string): string {
  return quote(asTitle(command, QUOTED_COMMAND_CHARS));
}
