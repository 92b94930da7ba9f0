import type { Principal } from "@/lib/domain/principal";
import type { Agent } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import { authorize, type ChatAction } from "./policy";

/** Runs `work` on a session, with its tree held, if the principal has that right in its chat. */
export function withAuthorizedSession<Result>(
  trees: TreeCache,
  principal: Principal,
  action: ChatAction,
  sessionId: string,
  work: (agent: Agent) => Result | Promise<Result>,
): Promise<Result> {
  return trees.withSession(sessionId, (agent) => {
    authorize(principal, { action, chat: agent.tree.root.session });
    return work(agent);
  });
}
