import type { AskAnswer, AskRequest } from "@/lib/domain/asks";
import { argumentsOf, type ToolCallPart } from "@/lib/domain/message";
import type { Agent } from "@/lib/store/tree";
import type { Json } from "@/lib/util/json";
import { errorMessage } from "@/lib/util/problem";
import { standingAnswerTo } from "../asks";
import { refuseIfOnSpareCalls } from "../budget";
import type { ToolAnswer } from "../conversation";
import { isRepeatable } from "./tool";
import type { DetachedWork, ToolRequirements, Tool, Toolbox } from "./tool";

const OUTCOME_UNKNOWN =
  "Interrupted, outcome unknown: this call may or may not have taken effect, and was not run again. Check before you repeat it.";
const READ_ONLY =
  "Refused: this chat is read-only, and this call could change something. Only the chat's owner can lift that.";

/** What is to happen to an unanswered call. */
export type ToolCallDecision = { call: ToolCallPart } & (
  | { verdict: "run"; tool: Tool; args: Json; answer?: AskAnswer }
  | { verdict: "begin"; detached: DetachedWork }
  | { verdict: "refuse"; refusal: ToolAnswer }
  | { verdict: "ask"; request: AskRequest }
  | { verdict: "wait" }
);

/** Depends only on stored rows. The chat's approval mode binds its tree and is read at each call. */
export function decideToolCall(
  agent: Agent,
  call: ToolCallPart,
  toolbox: Toolbox,
): ToolCallDecision {
  const refuse = (text: string, answer?: AskAnswer): ToolCallDecision => ({
    call,
    verdict: "refuse",
    refusal: { text, isError: true, notes: answerNotes(answer) },
  });
  const tool = toolbox.offeredTo(agent).find(({ name }) => name === call.name);
  if (!isRepeatable(tool, call) && agent.session.begunCalls.includes(call.id))
    return refuse(OUTCOME_UNKNOWN);
  if (!tool) return refuse(toolbox.describeMissing(agent, call.name));
  const { detached } = tool;
  const stage = detached?.stageOf(agent, call.id);
  if (stage === "under-way") return { call, verdict: "wait" };
  const args = argumentsOf(call);
  if (args === undefined) return refuse("The arguments are not valid JSON.");

  let needs: ToolRequirements;
  try {
    if (stage === "new") refuseIfOnSpareCalls(agent);
    needs = tool.needs(args, agent);
  } catch (error) {
    return refuse(errorMessage(error));
  }
  const mode = agent.tree.root.session.approvals;
  if (needs.changesThings && mode === "read-only") return refuse(READ_ONLY);

  const stored = agent.session.asks.find(({ callId }) => callId === call.id);
  if (stored && !stored.answer) return { call, verdict: "wait" };
  const request = needs.ask?.kind === "approval" && mode === "automatic" ? undefined : needs.ask;
  // What a person allowed can be replaced while they think, as an MCP server is by another.
  const isOutdated =
    stored?.answer?.allow && request && stored.scopes.chat?.key !== request.scopes.chat?.key;
  const asked = isOutdated ? undefined : stored;
  const answer = asked?.answer ?? (request && standingAnswerTo(agent.tree, request));
  if (request && !answer) return { call, verdict: "ask", request };
  if (!answer || answer.allow) {
    if (detached && stage === "new") return { call, verdict: "begin", detached };
    return { call, verdict: "run", tool, args, answer };
  }
  const refused =
    (asked ?? request)?.kind === "question"
      ? "The person did not answer."
      : "A person refused this call, so it was not run. Do not try to reach the same end another way.";
  return refuse(answer.text ? `${refused} ${answer.text}` : refused, answer);
}

export function answerNotes(answer: AskAnswer | undefined): ToolAnswer["notes"] {
  return answer && { answered: { allow: answer.allow, by: answer.by.name } };
}
