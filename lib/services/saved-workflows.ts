import { desc } from "drizzle-orm";
import { withAuthorizedSession } from "@/lib/access/authorized-session";
import { authorize } from "@/lib/access/policy";
import { ResourceStore, type ResourceDeps } from "@/lib/access/resource-store";
import type { ActivationManager } from "@/lib/activations/manager";
import { savedWorkflows, type SavedWorkflowRow } from "@/lib/db/schema/workflows";
import { MAX_TITLE_CHARS } from "@/lib/domain/limits";
import { actorOf, type Principal } from "@/lib/domain/principal";
import type { NewSavedWorkflow, NewWorkflowRun } from "@/lib/domain/workflow-requests";
import { MAX_SAVED_WORKFLOWS, type SavedWorkflow } from "@/lib/domain/workflows";
import { NO_MODEL_MESSAGE, type Models } from "@/lib/models/model";
import type { TreeCache } from "@/lib/store/tree-cache";
import { Problem } from "@/lib/util/problem";
import { asTitle, pluralize } from "@/lib/util/text";
import type { Chats } from "./chats";

interface Deps extends ResourceDeps {
  trees: TreeCache;
  manager: ActivationManager;
  chats: Chats;
  models: Models;
  newId: () => string;
}

/** The team's saved workflows, and what a principal can do with them. */
export class SavedWorkflows {
  private readonly rows: ResourceStore<SavedWorkflowRow>;

  constructor(private readonly deps: Deps) {
    this.rows = new ResourceStore(deps, {
      table: savedWorkflows,
      noun: "saved workflow",
      audit: (change, { name }) => ({ action: `workflow.${change}`, target: name }),
      limit: {
        max: MAX_SAVED_WORKFLOWS,
        refusal: `The team has ${pluralize(MAX_SAVED_WORKFLOWS, "saved workflow")}, which is the limit. Delete one first.`,
      },
    });
  }

  async list(principal: Principal): Promise<SavedWorkflow[]> {
    authorize(principal, { action: "see-workflows" });
    const rows = await this.rows.list({ orderBy: desc(savedWorkflows.createdAt) });
    return rows.map(workflowFrom);
  }

  async save(
    principal: Principal,
    { name, script, args }: NewSavedWorkflow,
  ): Promise<SavedWorkflow> {
    authorize(principal, { action: "save-workflow" });
    const { clock, newId } = this.deps;
    const row = await this.rows.create(principal, {
      id: newId(),
      name: asTitle(name, MAX_TITLE_CHARS),
      creatorId: principal.id,
      createdAt: clock.now(),
      call: { script, args: args ?? {} },
    });
    return workflowFrom(row);
  }

  async remove(principal: Principal, id: string): Promise<void> {
    const { creatorId } = await this.rows.get(id);
    authorize(principal, { action: "remove-workflow", ownerId: creatorId });
    await this.rows.remove(principal, id);
  }

  /**
   * Stores a message that asks for the run, which begins once any turn under way has ended.
   * A repeat with the same `requestId` stores nothing.
   */
  async run(
    principal: Principal,
    id: string,
    run: NewWorkflowRun,
    requestId = this.deps.newId(),
  ): Promise<{ sessionId: string }> {
    const { trees, manager } = this.deps;
    const { name, script, args } = workflowFrom(await this.rows.get(id));
    const sessionId = run.sessionId ?? (await this.newChat(principal, name, requestId));
    const workflowCall = JSON.stringify({ script, args: run.args ?? args });
    await withAuthorizedSession(trees, principal, "write", sessionId, (agent) => {
      if (agent.parent) throw new Problem(409, "A saved workflow runs in a chat, not in a child.");
      const sent = { id: requestId, text: `Run the saved workflow “${name}”.`, workflowCall };
      return manager.sendFromPerson(agent, actorOf(principal), sent, "queue");
    });
    return { sessionId };
  }

  private async newChat(principal: Principal, title: string, id: string): Promise<string> {
    const { chats, models } = this.deps;
    if (models.defaultModel() === null) throw new Problem(409, NO_MODEL_MESSAGE);
    return (await chats.create(principal, { title }, { id })).id;
  }
}

function workflowFrom(row: SavedWorkflowRow): SavedWorkflow {
  const { id, name, creatorId, createdAt, call } = row;
  return { id, name, script: call.script, args: call.args, creatorId, createdAt };
}
