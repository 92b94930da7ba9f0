import type { ActivationRequest } from "@/lib/activations/creation";
import { acceptTalk } from "@/lib/activations/input";
import type { ActivationManager } from "@/lib/activations/manager";
import { withdrawRaise } from "@/lib/agent/budget";
import { markUnread } from "@/lib/agent/chat/unread";
import { updateRowsState } from "@/lib/agent/rows-runs";
import { wakeChat } from "@/lib/agent/turns";
import { StorageError } from "@/lib/db/connection";
import type { RowsJob, RowsRunRow } from "@/lib/db/schema/workflows";
import type { Limits } from "@/lib/domain/limits";
import { escapeReservedTags } from "@/lib/domain/quoting";
import { compileTask } from "@/lib/domain/row-task";
import { RowOutcomes, rowKey } from "@/lib/store/row-outcomes";
import type { Store } from "@/lib/store/store";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";
import { isRowsRun, runningRowsIn, stillRunning } from "@/lib/store/workflows";
import { unlessAborted } from "@/lib/util/clock";
import type { Mailbox } from "@/lib/util/mailbox";
import { errorMessage } from "@/lib/util/problem";
import type { WorkflowFiles } from "../files";
import { forecastOf } from "./estimate";
import { rowsNotice, type RowsEnding } from "./notice";
import { readRowResults, writeOutput } from "./output";
import { openSheet, type InputSheet } from "./sheet";

/** A run keeps so many rows started for each slot, so that no slot waits for it. */
const OPEN_ROWS_PER_SLOT = 2;

export interface RowsDeps {
  store: Store;
  manager: ActivationManager;
  files: WorkflowFiles;
  limits: Limits;
}

/** The id of an activation that has opened or settled, or null if the run's own row has changed. */
export type RowsChange = string | null;

/** What is asked of the manager for each row, less the row's own task. */
export function childRequestOf(agent: Agent, job: RowsJob, task: string): ActivationRequest {
  const { options, schema, person } = job;
  // The manager trusts a person's words, but these hold a sheet's.
  const safeTask = person ? escapeReservedTags(task) : task;
  return { ...options, schema, person, task: safeTask, parentId: agent.id, delivery: "caller" };
}

/**
 * Runs a run over rows from its stored state to its end. Children are made a few at a time, so
 * what it holds and does for a row does not depend on how many there are.
 */
export class RowsRun {
  private readonly outcomes: RowOutcomes;

  constructor(
    private readonly deps: RowsDeps,
    private readonly agent: Agent,
    private readonly begun: RowsRunRow,
    private readonly changes: Mailbox<RowsChange>,
    private readonly signal: AbortSignal,
  ) {
    this.outcomes = new RowOutcomes(agent, begun.callId);
  }

  async run(): Promise<void> {
    const { agent, outcomes, signal } = this;
    const { input, sheet: name } = this.begun.rowsJob;
    const sheet = await this.deps.files
      .workbook(agent, input, signal)
      .then((workbook) => openSheet(workbook, name))
      .catch((error: unknown) => this.giveUp(error));
    const startMore = sheet && this.starterFor(sheet);
    for (let run = this.current(); run; run = this.current()) {
      await Promise.all([this.storeProgress(run), startMore?.(run)]);
      const isOver = outcomes.counts.open === 0 && outcomes.byRow.size >= run.rowsState.limit;
      if (isOver && (await this.finish(sheet))) return;
      for (const id of await unlessAborted(this.changes.take(), signal)) {
        if (id !== null) outcomes.note(agent.tree.activation(id));
      }
    }
  }

  private current(): RowsRunRow | undefined {
    const row = stillRunning(this.agent, this.begun);
    return row && isRowsRun(row) ? row : undefined;
  }

  /** Returns what starts the next rows, as many as there is room for. */
  private starterFor({ columns, rows }: InputSheet): (run: RowsRunRow) => Promise<void> {
    const { agent, outcomes, signal } = this;
    const { callId, rowsJob: job } = this.begun;
    const { manager, limits } = this.deps;
    const taskOf = compileTask(job.task, columns);
    let next = 0;
    return async ({ rowsState: { limit } }) => {
      const room = limits.maxRunning * OPEN_ROWS_PER_SLOT - outcomes.counts.open;
      const starts = [];
      for (let row; starts.length < room && next < limit && (row = rows[next]); next++) {
        if (outcomes.byRow.has(row.number)) continue;
        const request = childRequestOf(agent, job, taskOf(row.cells()));
        const [key, label] = [rowKey(callId, row.number), `Row ${row.number}`];
        starts.push(manager.startActivation({ ...request, callId, key, label, signal }));
      }
      for (const start of await Promise.allSettled(starts)) {
        if (start.status === "rejected") await this.giveUp(start.reason);
        else outcomes.note(agent.tree.activation(start.value.activationId));
      }
    };
  }

  /** Starts no more rows. Those under way go on, and the output has all that was done. */
  private async giveUp(error: unknown): Promise<undefined> {
    const stop = { status: "failed", reason: this.reasonFor(error) } as const;
    await this.deps.store.writer.commit((tx) => {
      const run = this.current();
      if (run && !run.rowsState.stop) updateRowsState(tx, this.agent, run, { limit: 0, stop });
    });
    return undefined;
  }

  /** A fault of the storage is passed on, since the runner tries those again. */
  private reasonFor(error: unknown): string {
    this.signal.throwIfAborted();
    if (error instanceof StorageError) throw error;
    return errorMessage(error);
  }

  private async storeProgress(seen: RowsRunRow): Promise<void> {
    const { agent, outcomes } = this;
    const { store, limits } = this.deps;
    if (!this.withProgress(seen, outcomes, limits)) return;
    await store.writer.commit((tx) => {
      const before = this.current();
      const after = before && this.withProgress(before, outcomes, limits);
      if (!after) return;
      tx.putWorkflow(agent, after);
      // Only people can raise a budget, so they are told, and no model is.
      const { root } = agent.tree;
      if (after.progress.overBudget && !before.progress.overBudget) markUnread(tx, root, root.id);
    });
  }

  /** Undefined if its progress is up to date. */
  private withProgress(
    run: RowsRunRow,
    outcomes: RowOutcomes,
    limits: Limits,
  ): RowsRunRow | undefined {
    const { limit } = run.rowsState;
    const { completed, failed, cancelled } = outcomes.counts;
    const progress = {
      ...run.progress,
      calls: Math.max(limit, outcomes.byRow.size),
      completed,
      failed,
      cancelled: cancelled || undefined,
      overBudget: forecastOf(this.agent.tree, outcomes, limit, limits),
    };
    return JSON.stringify(progress) === JSON.stringify(run.progress)
      ? undefined
      : { ...run, progress };
  }

  /**
   * Writes the output, and then ends the run and stores its notice in one commit. False if a person
   * asked for more meanwhile. After a crash in between, the same output is written again.
   */
  private async finish(sheet: InputSheet | undefined): Promise<boolean> {
    const { agent, deps, outcomes } = this;
    const results = await readRowResults(deps.store.database, outcomes.byRow);
    let failure: string | undefined;
    try {
      const run = this.current();
      if (run && sheet) await writeOutput(deps, agent, run, sheet, outcomes, results);
    } catch (error) {
      failure = `The output could not be written. ${this.reasonFor(error)}`;
    }
    return deps.store.writer.commit((tx) => {
      const run = this.current();
      if (!run) return true;
      const { limit, stop } = run.rowsState;
      if (outcomes.byRow.size < limit || !new RowOutcomes(agent, run.callId).equals(outcomes))
        return false;
      const { status = "completed", reason } = failure
        ? { status: "failed" as const, reason: failure }
        : (stop ?? {});
      this.end(tx, run, { status, reason, isWritten: sheet !== undefined && !failure, results });
      return true;
    });
  }

  private end(tx: Transaction, run: RowsRunRow, ending: RowsEnding): void {
    const { agent, outcomes } = this;
    const { status, reason = "", isWritten } = ending;
    const { path, digests } = run.rowsState.output;
    const ended = {
      ...(this.withProgress(run, outcomes, this.deps.limits) ?? run),
      status,
      answer: { text: reason },
    };
    updateRowsState(
      tx,
      agent,
      ended,
      isWritten ? { output: { path, digests: digests.slice(-1), isWritten } } : {},
    );
    const { root } = agent.tree;
    if (runningRowsIn(agent.tree).length === 0) withdrawRaise(tx, agent.tree);
    const notice = rowsNotice(agent, run, outcomes, ending);
    if (run.rowsJob.person) {
      acceptTalk(tx, agent, notice);
      markUnread(tx, root, root.id);
    } else {
      tx.acceptInput(agent, notice, "steer");
      wakeChat(tx, agent);
    }
  }
}
