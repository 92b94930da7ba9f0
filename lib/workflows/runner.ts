import { retryOnStorageError } from "@/lib/activations/storage-retry";
import type { WorkflowRow } from "@/lib/db/schema/workflows";
import type { Agent, Tree } from "@/lib/store/tree";
import { runningWorkflowsOf } from "@/lib/store/workflows";
import { errorLogFields } from "@/lib/util/error-log-fields";
import type { Log } from "@/lib/util/log";
import { errorMessage } from "@/lib/util/problem";
import { finishWorkflow } from "./finish-workflow";
import { runWorkflow, type WorkflowRunDeps } from "./run-workflow";
import type { ScriptEnd } from "./sandbox";
import { ScriptPool } from "./script-pool";

interface Task {
  tree: Tree;
  controller: AbortController;
  done: Promise<void>;
}

/**
 * Does for workflows what the supervisor does for agents: after every commit, it runs those whose
 * rows say `running`, and no others. Their agents are parked meanwhile, and take no part.
 */
export class WorkflowRunner {
  private readonly tasks = new Map<string, Task>();
  private readonly scripts = new ScriptPool();
  private isClosed = false;

  constructor(private readonly deps: Omit<WorkflowRunDeps, "scripts"> & { log: Log }) {
    const { writer } = deps.store;
    writer.on("workflow-started", ({ agent }) => this.reconcile(agent));
    writer.on("workflow-ended", ({ workflow }) =>
      this.tasks.get(keyOf(workflow))?.controller.abort(),
    );
    writer.on("tree-deleted", ({ tree }) => {
      for (const task of this.tasks.values()) if (task.tree === tree) task.controller.abort();
    });
  }

  /** Restarts the workflows of a tree that the last process left unfinished. */
  recover({ root, unsettled }: Tree): void {
    for (const agent of [root, ...unsettled]) this.reconcile(agent);
  }

  /** Stores nothing and cancels nothing: the next start replays. */
  async close(): Promise<void> {
    this.isClosed = true;
    const tasks = [...this.tasks.values()];
    for (const { controller } of tasks) controller.abort();
    await Promise.all(tasks.map(({ done }) => done));
  }

  private reconcile(agent: Agent): void {
    if (agent.tree.deleted || this.isClosed) return;
    for (const workflow of runningWorkflowsOf(agent)) {
      const id = keyOf(workflow);
      if (this.tasks.has(id)) continue;
      const controller = new AbortController();
      const done = this.run(agent, workflow, controller.signal).then(() => {
        this.tasks.delete(id);
      });
      this.tasks.set(id, { tree: agent.tree, controller, done });
    }
  }

  private async run(agent: Agent, workflow: WorkflowRow, signal: AbortSignal): Promise<void> {
    const { deps, scripts } = this;
    const release = deps.trees.hold(agent.tree);
    const persist = <Result>(work: () => Promise<Result>): Promise<Result> =>
      retryOnStorageError(deps, signal, work);
    try {
      const end = await persist(() =>
        runWorkflow({ ...deps, scripts }, agent, workflow, signal),
      ).catch((error: unknown): ScriptEnd => {
        signal.throwIfAborted();
        return { status: "failed", text: `The workflow could not go on: ${errorMessage(error)}` };
      });
      if (end) await persist(() => finishWorkflow(deps, agent, workflow, end, signal));
    } catch (error) {
      if (!signal.aborted)
        deps.log("workflow.failed", { sessionId: agent.id, ...errorLogFields(error) });
    } finally {
      release();
    }
  }
}

function keyOf({ sessionId, callId, replays }: WorkflowRow): string {
  return `${sessionId}/${callId}/${replays}`;
}
