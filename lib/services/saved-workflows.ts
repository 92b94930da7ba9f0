import { count, desc, eq } from "drizzle-orm";
import { withAuthorizedSession } from "@/lib/access/authorized-session";
import { authorize } from "@/lib/access/policy";
import type { ActivationManager } from "@/lib/activations/manager";
import { runQuery, type Database } from "@/lib/db/connection";
import { savedWorkflows as saved } from "@/lib/db/schema/workflows";
import { MAX_TITLE_CHARS } from "@/lib/domain/limits";
import { actorOf, type Principal } from "@/lib/domain/principal";
import type { NewSavedWorkflow, NewWorkflowRun } from "@/lib/domain/workflow-requests";
import { MAX_SAVED_WORKFLOWS, type SavedWorkflow } from "@/lib/domain/workflows";
import { NO_MODEL_MESSAGE, type Models } from "@/lib/models/model";
import type { TreeCache } from "@/lib/store/tree-cache";
import type { Clock } from "@/lib/util/clock";
import { Problem } from "@/lib/util/problem";
import { asTitle, pluralize } from "@/lib/util/text";
import type { Chats } from "./chats";

interface Deps {
  database: Database;
  trees: TreeCache;
  manager: ActivationManager;
  chats: Chats;
  models: Models;
  clock: Clock;
  newId: () => string;
}

/** The team's saved workflows, and what a principal can do with them. */
export class SavedWorkflows {
  constructor(private readonly deps: Deps) {}

  async list(principal: Principal): Promise<SavedWorkflow[]> {
    authorize(principal, { action: "see-workflows" });
    const { database } = this.deps;
    const rows = await runQuery(database.select().from(saved).orderBy(desc(saved.createdAt)));
    return rows.map(workflowFrom);
  }

  async save(
    principal: Principal,
    { name, script, args }: NewSavedWorkflow,
  ): Promise<SavedWorkflow> {
    authorize(principal, { action: "save-workflow" });
    const { database, clock, newId } = this.deps;
    const [stored] = await runQuery(database.select({ count: count() }).from(saved));
    if (stored!.count >= MAX_SAVED_WORKFLOWS) {
      const limit = pluralize(MAX_SAVED_WORKFLOWS, "saved workflow");
      throw new Problem(409, `The team has ${limit}, which is the limit. Delete one first.`);
    }
    const row = {
      id: newId(),
      name: asTitle(name, MAX_TITLE_CHARS),
      creatorId: principal.id,
      createdAt: clock.now(),
      call: { script, args: args ?? {} },
    };
    await runQuery(database.insert(saved).values(row));
    return workflowFrom(row);
  }

  async remove(principal: Principal, id: string): Promise<void> {
    const { creatorId } = await this.find(id);
    authorize(principal, { action: "remove-workflow", creatorId });
    await runQuery(this.deps.database.delete(saved).where(eq(saved.id, id)));
  }

  /** Stores a message that asks for the run, which begins once any turn under way has ended. */
  async run(principal: Principal, id: string, run: NewWorkflowRun): Promise<{ sessionId: string }> {
    const { trees, manager, newId } = this.deps;
    const { name, script, args } = await this.find(id);
    const sessionId = run.sessionId ?? (await this.newChat(principal, name));
    const workflowCall = JSON.stringify({ script, args: run.args ?? args });
    await withAuthorizedSession(trees, principal, "write", sessionId, (agent) => {
      if (agent.parent) throw new Problem(409, "A saved workflow runs in a chat, not in a child.");
      const sent = { id: newId(), text: `Run the saved workflow “${name}”.`, workflowCall };
      return manager.sendFromPerson(agent, actorOf(principal), sent, "queue");
    });
    return { sessionId };
  }

  private async newChat(principal: Principal, title: string): Promise<string> {
    const { chats, models } = this.deps;
    if (models.defaultModel() === null) throw new Problem(409, NO_MODEL_MESSAGE);
    return (await chats.create(principal, { title })).id;
  }

  private async find(id: string): Promise<SavedWorkflow> {
    const [row] = await runQuery(this.deps.database.select().from(saved).where(eq(saved.id, id)));
    if (!row) throw new Problem(404, "There is no saved workflow with this id.");
    return workflowFrom(row);
  }
}

function workflowFrom(row: typeof saved.$inferSelect): SavedWorkflow {
  const { id, name, creatorId, createdAt, call } = row;
  return { id, name, script: call.script, args: call.args, creatorId, createdAt };
}
