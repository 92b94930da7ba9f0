import type { Principal } from "@/lib/domain/principal";
import type { Forest } from "@/lib/store/forest";
import type { Agent } from "@/lib/store/tree";
import { authorize, type ChatAction } from "./policy";

/** Runs `work` on a session, with its tree held, if the principal has that right in its chat. */
export function withRight<Result>(
  forest: Forest,
  principal: Principal,
  action: ChatAction,
  sessionId: string,
  work: (agent: Agent) => Result | Promise<Result>,
): Promise<Result> {
  return forest.use(sessionId, (agent) => {
    authorize(principal, { action, chat: agent.tree.root.session });
    return work(agent);
  });
}
