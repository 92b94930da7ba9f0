import { unansweredCalls } from "@/lib/agent/conversation";
import { resultSchemaOf } from "@/lib/agent/result/submission";
import type { TreeCache } from "@/lib/store/tree-cache";
import type { ChildProvider } from "./provider";

export const FORK_PREFACE =
  "You are now a child agent, forked from the agent that had the conversation above. That agent carries the conversation on, and its children report to it. You do only this task, and finish by calling `final_output`:";

/**
 * Pins the parent's conversation, by reference, up to its last point with no unanswered call. It
 * keeps the parent's prompt and tools, result schema included, so as to share its cached prefix.
 */
export function fork(trees: TreeCache): ChildProvider {
  return {
    async prepareContinuable(parent, tools) {
      const history = await trees.historyOf(parent);
      const open = unansweredCalls(history);
      const { setup } = parent.session;
      const { temperature, subRecipes, links } = setup ?? {};
      const toolLimit = tools ?? setup?.toolLimit;
      return {
        setup: setup && {
          instructions: setup.instructions,
          temperature,
          subRecipes,
          links,
          toolLimit,
        },
        persona: parent.session.persona,
        inheritedSeq: open ? open.seq - 1 : history.length,
        schema: resultSchemaOf(parent),
        preface: FORK_PREFACE,
      };
    },
  };
}
