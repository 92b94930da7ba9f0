import { outlastStorageFaults } from "@/lib/activations/storage-faults";
import { endWorkflow } from "@/lib/agent/endings";
import { faultFields } from "@/lib/domain/fault";
import type { Log } from "@/lib/domain/log";
import { messageOf } from "@/lib/domain/problem";
import type { WorkflowRow } from "@/lib/store/schema/workflows";
import type { Changes } from "@/lib/store/transaction";
import type { Agent, Tree } from "@/lib/store/tree";
import { runningWorkflowsOf, workflowOf } from "@/lib/store/workflows";
import { play, type PlayParts } from "./play";
import { Seats } from "./seats";

interface Task {
  agent: Agent;
  callId: string;
  controller: AbortController;
  done: Promise<void>;
}

/**
 * Does for workflows what the supervisor does for agents: after every commit, it runs those whose
 * rows say `running`, and no others. Their agents are parked meanwhile, and take no part.
 */
export class WorkflowRunner {
  private readonly tasks = new Map<string, Task>();
  private readonly seats = new Seats();
  private isClosed = false;

  constructor(private readonly parts: Omit<PlayParts, "seats"> & { log: Log }) {
    parts.store.writer.onCommit((changes) => this.noteCommit(changes));
  }

  /** Restarts the workflows of a tree that the last process left unfinished. */
  pickUp({ root, unsettled }: Tree): void {
    for (const agent of [root, ...unsettled]) this.attend(agent);
  }

  /** Stores nothing and cancels nothing: the next start replays. */
  async close(): Promise<void> {
    this.isClosed = true;
    const tasks = [...this.tasks.values()];
    for (const { controller } of tasks) controller.abort();
    await Promise.all(tasks.map(({ done }) => done));
  }

  private noteCommit(changes: Changes): void {
    for (const { agent, callId, controller } of this.tasks.values()) {
      if (agent.tree.deleted || workflowOf(agent, callId)!.status !== "running") controller.abort();
    }
    for (const agent of changes.keys()) this.attend(agent);
  }

  private attend(agent: Agent): void {
    if (agent.workflows.length === 0 || agent.tree.deleted || this.isClosed) return;
    for (const workflow of runningWorkflowsOf(agent)) {
      const { callId } = workflow;
      const id = `${agent.id}/${callId}`;
      if (this.tasks.has(id)) continue;
      const controller = new AbortController();
      const done = this.run(agent, workflow, controller.signal).then(() => {
        this.tasks.delete(id);
      });
      this.tasks.set(id, { agent, callId, controller, done });
    }
  }

  private async run(agent: Agent, workflow: WorkflowRow, signal: AbortSignal): Promise<void> {
    const { parts, seats } = this;
    const release = parts.forest.hold(agent.tree);
    const persist = (work: () => Promise<void>): Promise<void> =>
      outlastStorageFaults(parts, signal, work);
    try {
      await persist(() => play({ ...parts, seats }, agent, workflow, signal)).catch(
        (error: unknown) => {
          signal.throwIfAborted();
          const why = `The workflow could not go on: ${messageOf(error)}`;
          return persist(() =>
            parts.store.writer.commit((tx) =>
              endWorkflow(tx, agent, workflow.callId, "failed", why),
            ),
          );
        },
      );
    } catch (error) {
      if (!signal.aborted)
        parts.log("workflow.failed", { sessionId: agent.id, ...faultFields(error) });
    } finally {
      release();
    }
  }
}
