import { authorize, type ChatAction } from "@/lib/access/policy";
import type { Principal } from "@/lib/domain/principal";
import { Problem } from "@/lib/domain/problem";
import type { Database } from "@/lib/store/connection";
import type { Forest } from "@/lib/store/forest";
import { readOutput } from "@/lib/store/outputs";
import type { Agent } from "@/lib/store/tree";
import type { Workspace } from "@/lib/tools/workspace/workspace";
import type { Workspaces } from "@/lib/tools/workspace/workspaces";

/** What a principal can do with a tree's files, and with its tools' long answers. */
export class Files {
  constructor(
    private readonly forest: Forest,
    private readonly workspaces: Workspaces,
    private readonly database: Database,
  ) {}

  /** Runs `work` on the workspace of a session's tree, if the principal has the right. */
  use<Result>(
    principal: Principal,
    action: ChatAction,
    id: string,
    work: (workspace: Workspace, agent: Agent) => Promise<Result>,
  ): Promise<Result> {
    return this.forest.use(id, (agent) => {
      authorize(principal, { action, chat: agent.tree.root.session });
      return work(this.workspaces.of(agent.tree), agent);
    });
  }

  output(principal: Principal, id: string, callId: string): Promise<string> {
    return this.use(principal, "read", id, async () => {
      const found = await readOutput(this.database, [id], callId);
      if (found) return found.text;
      throw new Problem(404, "This session has no long answer to a call with this id.");
    });
  }
}
