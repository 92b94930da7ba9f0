import { retryOnStorageError } from "@/lib/activations/storage-retry";
import type { RowsRunRow, WorkflowRow } from "@/lib/db/schema/workflows";
import { isBetweenRows } from "@/lib/store/status";
import { isChild, type Agent, type Tree } from "@/lib/store/tree";
import { isRowsRun, startingWorkflowOf } from "@/lib/store/workflows";
import { errorLogFields } from "@/lib/util/error-log-fields";
import type { Log } from "@/lib/util/log";
import { Mailbox } from "@/lib/util/mailbox";
import { errorMessage } from "@/lib/util/problem";
import { finishWorkflow } from "./finish-workflow";
import { RowsRun, type RowsChange, type RowsDeps } from "./rows/run-rows";
import { runWorkflow, type WorkflowRunDeps } from "./run-workflow";
import type { ScriptEnd } from "./sandbox";
import { ScriptPool } from "./script-pool";

interface Task {
  agent: Agent;
  /** Only a run over rows listens. */
  changes?: Mailbox<RowsChange>;
  controller: AbortController;
  done: Promise<void>;
}

/**
 * Does for workflows what the supervisor does for agents: after every commit, it runs those whose
 * rows say `running`, and no others. Their agents take no part: one is parked for a script, and
 * carries on beside a run over rows.
 */
export class WorkflowRunner {
  private readonly tasks = new Map<string, Task>();
  private readonly scripts = new ScriptPool();
  private isClosed = false;

  constructor(private readonly deps: Omit<WorkflowRunDeps, "scripts"> & RowsDeps & { log: Log }) {
    const { writer } = deps.store;
    writer.on("workflow-started", ({ agent }) => this.reconcile(agent));
    writer.on("workflow-ended", ({ workflow }) =>
      this.tasks.get(keyOf(workflow))?.controller.abort(),
    );
    writer.on("rows-changed", ({ workflow }) =>
      this.tasks.get(keyOf(workflow))?.changes?.put(null),
    );
    for (const type of ["activation-opened", "activation-settled"] as const) {
      writer.on(type, ({ agent, activation }) => {
        const workflow = isChild(agent) && startingWorkflowOf(agent);
        if (workflow) this.tasks.get(keyOf(workflow))?.changes?.put(activation.id);
      });
    }
    writer.on("tree-deleted", ({ tree }) => {
      for (const task of this.tasks.values()) if (task.agent.tree === tree) task.controller.abort();
    });
  }

  /** A run over rows is reading or writing its file, which no agent's work shows. */
  get isBusy(): boolean {
    return [...this.tasks.values()].some(({ agent }) => isBetweenRows(agent));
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
    for (const workflow of agent.workflows.filter(({ status }) => status === "running")) {
      const id = keyOf(workflow);
      if (this.tasks.has(id)) continue;
      const controller = new AbortController();
      const { signal } = controller;
      const changes = new Mailbox<RowsChange>();
      const done = this.hold(agent, signal, () =>
        isRowsRun(workflow)
          ? this.runRows(agent, workflow, changes, signal)
          : this.runScript(agent, workflow, signal),
      ).then(() => {
        this.tasks.delete(id);
      });
      this.tasks.set(id, { agent, controller, done, ...(isRowsRun(workflow) && { changes }) });
    }
  }

  private async hold(agent: Agent, signal: AbortSignal, work: () => Promise<void>): Promise<void> {
    const release = this.deps.trees.hold(agent.tree);
    try {
      await work();
    } catch (error) {
      if (!signal.aborted)
        this.deps.log("workflow.failed", { sessionId: agent.id, ...errorLogFields(error) });
    } finally {
      release();
    }
  }

  private runRows(
    agent: Agent,
    run: RowsRunRow,
    changes: Mailbox<RowsChange>,
    signal: AbortSignal,
  ): Promise<void> {
    const { deps } = this;
    return retryOnStorageError(deps, signal, () =>
      new RowsRun(deps, agent, run, changes, signal).run(),
    );
  }

  private async runScript(agent: Agent, workflow: WorkflowRow, signal: AbortSignal): Promise<void> {
    const { deps, scripts } = this;
    const persist = <Result>(work: () => Promise<Result>): Promise<Result> =>
      retryOnStorageError(deps, signal, work);
    const end = await persist(() =>
      runWorkflow({ ...deps, scripts }, agent, workflow, signal),
    ).catch((error: unknown): ScriptEnd => {
      signal.throwIfAborted();
      return { status: "failed", text: `The workflow could not go on: ${errorMessage(error)}` };
    });
    if (end) await persist(() => finishWorkflow(deps, agent, workflow, end, signal));
  }
}

function keyOf({ sessionId, callId, replays }: WorkflowRow): string {
  return `${sessionId}/${callId}/${replays}`;
}
