import type { Interruption } from "@/lib/agent/operation";
import type { Execution } from "@/lib/domain/session";
import type { CommitEvent } from "@/lib/store/commit-events";
import { firstInSequence } from "@/lib/store/sequences";
import {
  hasEnded,
  inQueueOrder,
  isForeground,
  isHalted,
  keepsChatTurnOpen,
} from "@/lib/store/status";
import { isChild, type Agent, type ChildAgent, type Tree } from "@/lib/store/tree";
import { errorLogFields } from "@/lib/util/error-log-fields";
import { Driver, type DriverDeps } from "./driver";
import { recordInterruption } from "./restart";
import type { ChildControl, SubagentOperation } from "./subagent-operation";

interface Task {
  controller: AbortController;
  done: Promise<void>;
}

export interface SupervisorDeps extends DriverDeps {
  subagents: Record<Execution, SubagentOperation>;
}

/**
 * After every commit, reconciles the running work with the stored rows. No caller starts or aborts
 * work itself, so a restart only has to read the rows again.
 */
export class Supervisor implements ChildControl {
  private readonly tasks = new Map<Agent, Task>();
  private readonly closing = new AbortController();
  private readonly driver: Driver;
  private onlySettles = false;

  constructor(private readonly deps: SupervisorDeps) {
    this.driver = new Driver(deps, this.closing.signal);
    deps.writer.onCommit((events) => this.onCommit(events));
  }

  /** Picks up trees that the last process left unfinished. They must be held meanwhile. */
  async recover(trees: Tree[]): Promise<void> {
    // Endings are settled first, so that a parent's next call sees all of them.
    this.onlySettles = true;
    await this.interrupt(trees, "crash");
    for (const tree of trees) this.reconcileTree(tree);
    await this.allDone();
    this.onlySettles = false;
    for (const tree of trees) this.reconcileTree(tree);
  }

  /** Suspends all work at its last stored step, for the next start to pick up. */
  async close(): Promise<void> {
    const { trees, runtimes } = this.deps;
    const cached = trees.all();
    const releases = cached.map((tree) => trees.hold(tree));
    this.closing.abort();
    for (const agent of this.tasks.keys()) this.abort(agent, "paused");
    await this.allDone();
    await Promise.all([this.interrupt(cached, "shutdown"), runtimes.releaseAll()]);
    for (const release of releases) release();
  }

  get isBusy(): boolean {
    return this.tasks.size > 0;
  }

  run(agent: Agent): void {
    if (this.closing.signal.aborted || this.tasks.has(agent)) return;
    if ((this.onlySettles && !isHalted(agent)) || !this.driver.isNeededFor(agent)) return;
    const controller = new AbortController();
    this.tasks.set(agent, { controller, done: this.driveAndReconcile(agent, controller.signal) });
  }

  suspend(child: ChildAgent): void {
    this.abort(child, "paused");
    // The driver only has to record that the child is suspended.
    this.run(child);
  }

  /** Resolves once the agent has stored what it had when it was interrupted. */
  async waitUntilStopped(agent: Agent): Promise<void> {
    const task = this.tasks.get(agent);
    if (task?.controller.signal.aborted) await task.done;
  }

  private onCommit(events: CommitEvent[]): void {
    const trees = new Set<Tree>();
    const agents = new Set<Agent>();
    const parents = new Set<Agent>();
    for (const event of events) {
      if (event.type === "pause-changed" || event.type === "tree-deleted") trees.add(event.tree);
      if (event.type === "activation-settled") {
        const next = firstInSequence(event.agent);
        if (next) agents.add(next);
        // Any ancestor can be waiting for a climb that has ended here.
        for (let above = event.agent.parent; above.parent; above = above.parent) parents.add(above);
      }
      if (event.type !== "agent-changed") continue;
      agents.add(event.agent);
      // A parent can be waiting for a child whose ending writes nothing to it.
      if (event.agent.parent) parents.add(event.agent.parent);
    }
    for (const tree of trees) this.reconcileTree(tree);
    for (const agent of [...agents, ...parents]) this.reconcile(agent);
  }

  private reconcileTree(tree: Tree): void {
    for (const agent of inQueueOrder([tree.root, ...tree.unsettled])) this.reconcile(agent);
  }

  private reconcile(agent: Agent): void {
    if (agent.tree.deleted || isHalted(agent)) this.abort(agent, "stopped");
    if (agent.tree.deleted) return;
    if (isChild(agent) && !hasEnded(agent)) this.operationFor(agent).supervise(agent, this);
    else this.run(agent);
  }

  private abort(agent: Agent, reason: Interruption): void {
    this.tasks.get(agent)?.controller.abort(reason);
  }

  private async driveAndReconcile(agent: Agent, signal: AbortSignal): Promise<void> {
    const release = this.deps.trees.hold(agent.tree);
    try {
      await this.driver.drive(agent, signal);
      this.tasks.delete(agent);
      this.reconcile(agent);
    } catch (error) {
      // Only a bug gets here. Reconciling again at once would loop on it.
      this.tasks.delete(agent);
      this.deps.log("drive.failed", { sessionId: agent.id, ...errorLogFields(error) });
    } finally {
      release();
    }
  }

  private async interrupt(trees: Tree[], cause: "crash" | "shutdown"): Promise<void> {
    const { background, foreground } = this.deps.subagents;
    // Every crash must count against something, or a child that causes one would run for ever.
    const operationFor = (child: ChildAgent): SubagentOperation =>
      keepsChatTurnOpen(child) ? foreground : background;
    await this.deps.writer.commit((tx) => {
      for (const tree of trees.filter(({ deleted }) => !deleted)) {
        recordInterruption(tx, tree, cause, operationFor);
      }
    });
  }

  private async allDone(): Promise<void> {
    while (this.tasks.size > 0) await Promise.all([...this.tasks.values()].map(({ done }) => done));
  }

  private operationFor(child: ChildAgent): SubagentOperation {
    return this.deps.subagents[isForeground(child) ? "foreground" : "background"];
  }
}
