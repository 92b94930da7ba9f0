import { z } from "zod";
import type { ExternalAgent } from "@/lib/activations/external/agent";
import { startRequirements } from "@/lib/activations/external/asks";
import { checkExternalRequest } from "@/lib/activations/external/creation";
import { wakeNoteFor } from "@/lib/activations/groups";
import type { ActivationManager } from "@/lib/activations/manager";
import { checkMayStartExternal } from "@/lib/activations/tool-boundary";
import { needsNothing, type Tool } from "@/lib/agent/tool-calls/tool";
import { RESERVED_ID_PREFIX } from "@/lib/domain/message";
import { quote } from "@/lib/domain/quoting";
import { delegateToolArguments, messageText } from "@/lib/domain/requests";
import { reportOf } from "@/lib/store/report";
import { statusOf } from "@/lib/store/status";
import type { Agent, ChildAgent } from "@/lib/store/tree";
import { Problem } from "@/lib/util/problem";
import { firstChars } from "@/lib/util/text";
import { defineTool } from "./define-tool";

const RESULT_PAGE_CHARS = 20_000;

const childId = z.string().describe("The id that `delegate` answered with.");

/** The tools with which an agent starts, reads, steers and ends its children. */
export function delegationTools(
  manager: ActivationManager,
  externalAgents: readonly ExternalAgent[],
): Tool[] {
  const delegate = defineTool({
    name: "delegate",
    description:
      "Start a child agent on a task. Answers at once with the child's id, not its result. When the child ends you get one notice with the whole result, so do not poll. Call it several times in one reply to run children side by side." +
      describeExternalAgents(externalAgents),
    args: delegateToolArguments.meta({ required: ["task"] }),
    omitted: "for-children",
    repeatable: true,
    workspace: "shares",
    needs(args, agent) {
      const external = externalAgents.find(({ name }) => name === args.provider);
      if (!external) return needsNothing();
      checkExternalRequest(args);
      // A recipe's task is not known yet, so that child asks for itself, with all of it to show.
      if (args.recipe) return { changesThings: true };
      checkMayStartExternal(agent);
      return startRequirements(external, args.task);
    },
    async run(args, { agent, callId, signal, answer }) {
      const key = `${RESERVED_ID_PREFIX}${callId}`;
      const isApproved = answer?.allow;
      const request = { ...args, parentId: agent.id, key, callId, signal, isApproved };
      const { childId: id, activationId } = await manager.startActivation(request);
      const note = wakeNoteFor(agent.tree, agent.tree.activation(activationId));
      return quote(note ? { id, note } : { id });
    },
  });

  const sendMessage = defineTool({
    name: "send_message",
    description:
      "Write to your parent, one of your children, or a sibling that is still at work. It reads the message at its next step. A finished child of yours takes it as a follow-up, remembers its earlier work, and ends with a new notice. This does not wait for an answer, and does not replace `final_output`.",
    args: z.strictObject({
      to: z
        .string()
        .describe(
          '"parent", or the id of a child or a sibling. Children know a sibling only if their parent sends them its id.',
        ),
      text: messageText,
    }),
    omitted: "for-children",
    repeatable: true,
    workspace: "shares",
    needs: needsNothing,
    async run({ to, text }, { agent, callId, signal }) {
      const id = `${RESERVED_ID_PREFIX}${agent.id}:${callId}`;
      await manager.sendFromAgent(relativeOf(agent, to), agent, { id, text }, signal);
      return "Sent.";
    },
  });

  const cancelAgent = defineTool({
    name: "cancel_agent",
    description:
      "Stop one of your children, and all that it started, when its work is no longer wanted. Its notice still comes, with what it had written. To correct a child, use `send_message` instead.",
    args: z.strictObject({ id: childId }),
    omitted: "for-children",
    repeatable: true,
    workspace: "none",
    needs: needsNothing,
    async run({ id }, { agent }) {
      const wasAtWork = await manager.cancelForParent(childOf(agent, id));
      return wasAtWork ? "Cancelled." : "It had already ended, so nothing was changed.";
    },
  });

  return [delegate, listAgents, agentResult, sendMessage, cancelAgent];
}

function describeExternalAgents(externalAgents: readonly ExternalAgent[]): string {
  if (externalAgents.length === 0) return "";
  const list = externalAgents.map(({ name, description }) => `\n- ${name}: ${description}`);
  return `\n\n\`provider\` can also name one of these external agents. Each is a separate program with its own model and tools, which works once in this workspace and takes no messages. Give it no \`model\`, \`effort\` or \`tools\`.${list.join("")}`;
}

const listAgents = defineTool({
  name: "list_agents",
  description:
    "List your children with their ids, labels and status, to find an id or to answer a question about them. Not for waiting: notices bring their results.",
  args: z.object({}),
  omitted: "for-children",
  repeatable: true,
  workspace: "none",
  needs: needsNothing,
  run: (_, { agent }) =>
    quote(
      agent.children.map((child) => ({
        id: child.id,
        label: child.entry.label,
        status: statusOf(child),
      })),
    ),
});

const agentResult = defineTool({
  name: "agent_result",
  description:
    "Read again how one of your children ended: its result, error and final text. Its notice already holds all of this. It does not wait for a child that is still at work.",
  args: z.strictObject({
    id: childId,
    offset: z.int().min(0).optional().describe("Where to read on, if the answer was too long."),
  }),
  omitted: "always",
  repeatable: true,
  workspace: "none",
  needs: needsNothing,
  run({ id, offset = 0 }, { agent }) {
    const child = childOf(agent, id);
    const status = statusOf(child);
    const { settledAt, stopReason, error } = child.activation;
    if (settledAt === null) return quote({ id, status, note: "A notice will bring its result." });
    const { result, text } = reportOf(child);
    const ending = { id, status, stopReason, error };
    const whole = quote({ ...ending, result, finalText: text });
    if (offset >= whole.length) throw new Problem(400, `offset: must be below ${whole.length}`);
    const page = firstChars(whole.slice(offset), RESULT_PAGE_CHARS);
    const end = offset + page.length;
    const readOn =
      end === whole.length
        ? ""
        : `\n[Shortened at ${end} of ${whole.length} characters. Read on with offset ${end}.]`;
    // The error is the last value of `ending`, and a page can begin or end within it.
    const errorEnd = quote(ending).length - "}".length;
    if (error === null || offset >= errorEnd) return page + readOn;
    const before = whole.slice(offset, errorEnd - quote(error).length);
    const after = whole.slice(errorEnd, end);
    return { text: page + readOn, textWithoutError: `${before}null${after}${readOn}` };
  },
});

function childOf(agent: Agent, id: string): ChildAgent {
  const child = agent.tree.agents.get(id);
  if (child?.parent === agent && child.isWithin(agent)) return child as ChildAgent;
  throw new Problem(404, `You have no child with the id ${quote(id)}. \`list_agents\` has theirs.`);
}

function relativeOf(agent: Agent, to: string): Agent {
  const { parent, tree } = agent;
  const other = to === "parent" ? parent : tree.agents.get(to);
  if (other && other !== agent) {
    if (other === parent || other.parent === agent || other.parent === parent) return other;
  }
  throw new Problem(404, `${quote(to)} is not a parent, child or sibling of yours.`);
}
