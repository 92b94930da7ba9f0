import { WORKSPACE_MOUNT } from "@/lib/domain/files";
import type { ToolResultPart } from "@/lib/domain/message";
import type { Retry } from "@/lib/domain/recipes";
import { asTitle, countOf, endingOf } from "@/lib/domain/text";
import type { MessageRow } from "@/lib/store/schema/trees";
import { isHalted, ownsUnsettledChildren } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { isChild, type Agent } from "@/lib/store/tree";
import { guidance, lastOfExchange, newCallId } from "../conversation";
import { capture, fail } from "../endings";
import type { Operation } from "../operation";
import { quote } from "../quoting";
import { isResting, owesResult, resultOf } from "../recipe-result";
import { hasDueInput } from "../turns";

const MAX_TRIES_WITHOUT_VERDICT = 5;
const QUOTED_OUTPUT_CHARS = 4_000;
const QUOTED_COMMAND_CHARS = 200;

type Move = (tx: Transaction) => void;

/**
 * Runs a recipe's checks whenever its agent would finish. Each is a `shell` call in a row that the
 * model does not see, so approvals, stops and crashes treat it as any other call.
 */
export const recipeChecks: Operation = {
  plan(agent) {
    const retry = agent.session.setup?.retry;
    if (!retry || !nextMove(agent, retry)) return undefined;
    return (step) =>
      step.commit((tx) => {
        if (!isHalted(agent) && !hasDueInput(agent)) nextMove(agent, retry)?.(tx);
      });
  },
};

function nextMove(agent: Agent, retry: Retry): Move | undefined {
  const last = lastOfExchange(agent);
  const isDone = isChild(agent) ? last?.notes.submitted : isResting(agent) && !owesResult(agent);
  if (!last || !isDone || ownsUnsettledChildren(agent)) return undefined;
  const answers = agent.history!.slice(last.seq).filter(({ role }) => role === "tool");

  for (const [at, command] of retry.checks.entries()) {
    const tries = answers.filter(({ notes }) => notes.check === at);
    const latest = tries.at(-1);
    if (latest && !resultOf(latest).isError) continue;
    if (latest && hasVerdict(resultOf(latest)))
      return afterFailure(agent, retry, command, answers, latest);
    if (latest?.notes.answered?.allow === false || tries.length >= MAX_TRIES_WITHOUT_VERDICT) {
      const why = `The check ${named(command)} could not be run. ${resultOf(latest!).text}`;
      return (tx) => giveUp(tx, agent, why);
    }
    return (tx) => run(tx, agent, at, command, retry.timeoutSeconds);
  }
  if (!isChild(agent)) return undefined;
  const reply = agent.history!.findLast(({ role, seq }) => role === "assistant" && seq < last.seq)!;
  return (tx) => capture(tx, agent, reply.seq, resultOf(last).callId);
}

/** The shell says in brackets how a command ended. Any other error kept it from ending. */
function hasVerdict({ text }: ToolResultPart): boolean {
  return text.startsWith("[");
}

function afterFailure(
  agent: Agent,
  retry: Retry,
  command: string,
  answers: MessageRow[],
  failed: MessageRow,
): Move {
  const history = agent.history!;
  const sinceGivingUp = history.slice(history.findLastIndex(({ notes }) => notes.gaveUp) + 1);
  const attempt = sinceGivingUp.filter(({ notes }) => notes.retried).length + 1;
  if (attempt > retry.maxRetries) {
    const why = `The check ${named(command)} still failed after ${countOf(attempt, "attempt")}.`;
    return (tx) => giveUp(tx, agent, why);
  }
  const { onFailure, onFailureTimeoutSeconds } = retry;
  if (onFailure && !answers.some(({ notes }) => notes.check === "on_failure")) {
    return (tx) => run(tx, agent, "on_failure", onFailure, onFailureTimeoutSeconds);
  }
  const output = quote(endingOf(resultOf(failed).text, QUOTED_OUTPUT_CHARS));
  const cleanup = onFailure ? ` The recipe's cleanup then ran: ${named(onFailure)}.` : "";
  const text = `Your work is not done: the recipe's check ${named(command)} failed, with the output ${output}.${cleanup} Put it right, and finish again. This is retry ${attempt} of ${retry.maxRetries}.`;
  return (tx) => void tx.append(agent, { ...guidance(text), notes: { retried: true } });
}

function run(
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
  tx.append(agent, { ...guidance(why), notes: { gaveUp: true } });
  fail(tx, agent, "error", why);
}

function named(command: string): string {
  return quote(asTitle(command, QUOTED_COMMAND_CHARS));
}
