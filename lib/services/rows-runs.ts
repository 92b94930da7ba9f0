import { withAuthorizedSession } from "@/lib/access/authorized-session";
import type { SessionReader } from "@/lib/access/session-reader";
import { checkTreeLimits } from "@/lib/activations/creation";
import { retryChildren } from "@/lib/activations/retries";
import { raiseBudget } from "@/lib/agent/budget";
import type { Caps } from "@/lib/agent/caps";
import { stopRowsRun } from "@/lib/agent/endings";
import { reopenRowsRun } from "@/lib/agent/rows-runs";
import type { RowsJob, RowsRunRow } from "@/lib/db/schema/workflows";
import { resolvePath } from "@/lib/domain/files";
import { actorOf, type Principal } from "@/lib/domain/principal";
import { compileTask } from "@/lib/domain/row-task";
import type * as Rows from "@/lib/domain/rows";
import type { NewRowsRun, ResultRowQuery } from "@/lib/domain/rows-requests";
import type { Reader } from "@/lib/domain/shares";
import { totalTokens } from "@/lib/domain/usage";
import { rowNumberOf, RowOutcomes, stateOf, type RowOutcome } from "@/lib/store/row-outcomes";
import { statusOf } from "@/lib/store/status";
import type { Transaction } from "@/lib/store/transaction";
import { descendantsOf, isSettled, type Agent, type ChildAgent } from "@/lib/store/tree";
import type { TreeCache } from "@/lib/store/tree-cache";
import { isRowsRun, rowsRunOf } from "@/lib/store/workflows";
import { sha256Hex } from "@/lib/util/digest";
import { containsAllWords } from "@/lib/util/fold-text";
import { Problem } from "@/lib/util/problem";
import { durationOfRows, shortfallOf, usageOfRows } from "@/lib/workflows/rows/estimate";
import { fieldsOf, readRowResults, valuesOf } from "@/lib/workflows/rows/output";
import type { RowsDeps } from "@/lib/workflows/rows/run-rows";
import { describeSheets, listedText, openSheet, type InputSheet } from "@/lib/workflows/rows/sheet";
import { startRowsRun } from "@/lib/workflows/rows/start";

interface Deps extends RowsDeps {
  trees: TreeCache;
  sessionReader: SessionReader;
  caps: Caps;
  newId: () => string;
}

/** What people do with runs over rows. None of it calls the model of the chat's agent. */
export class RowsRuns {
  /** A table that is kept live asks for a page again and again. */
  private readonly openSheets = new WeakMap<RowsJob, InputSheet>();

  constructor(private readonly deps: Deps) {}

  sheets(
    principal: Principal,
    id: string,
    path: string,
  ): Promise<{ sheets: Rows.SheetDescription[] }> {
    const { trees, files } = this.deps;
    return withAuthorizedSession(trees, principal, "read", id, async (agent) => ({
      sheets: describeSheets(await files.workbook(agent, { path: resolvePath(path) })),
    }));
  }

  /** A repeat with the same `requestId` starts nothing. */
  start(
    principal: Principal,
    id: string,
    request: NewRowsRun,
    requestId = this.deps.newId(),
  ): Promise<{ callId: string }> {
    return withAuthorizedSession(this.deps.trees, principal, "write", id, async (chat) => {
      if (chat.parent)
        throw new Problem(409, "A person starts a run over rows in a chat, not in a child.");
      const callId = sha256Hex(requestId, 12);
      await startRowsRun(this.deps, chat, request, { callId, person: actorOf(principal) });
      return { callId };
    });
  }

  /** The task that a template gives for a child's row, from the sheet as its run read it. */
  async fillTemplate(child: ChildAgent, template: string): Promise<string> {
    const run = rowsRunOf(child.parent, child.entry.callId);
    const sheet = run && (await this.sheetOf(child.parent, run));
    const rowNumber = rowNumberOf(child);
    const row = sheet?.rows.find(({ number }) => number === rowNumber);
    if (sheet && row) return compileTask(template, sheet.columns)(row.cells());
    const label = JSON.stringify(child.entry.label);
    throw new Problem(400, `template: ${label} is not the child of a row, so give it a task`);
  }

  /** Whether sharing the session would share some of a run: all of it, or one of its rows. */
  existWithin(principal: Principal, id: string): Promise<boolean> {
    return withAuthorizedSession(this.deps.trees, principal, "read", id, (agent) =>
      [agent, ...descendantsOf(agent)].some(
        ({ workflows, parent, entry }) =>
          workflows.some(isRowsRun) || (parent && rowsRunOf(parent, entry?.callId)),
      ),
    );
  }

  details(reader: Reader, id: string, callId: string): Promise<Rows.RowsRunDetails> {
    return this.deps.sessionReader.withSession(reader, "read", id, async (agent, projection) => {
      const run = runOf(agent, callId);
      const { sheet, task, schema, options } = run.rowsJob;
      const { columns } = await this.sheetOf(agent, run);
      const outcomes = new RowOutcomes(agent, callId);
      const estimate = this.estimate(agent, outcomes, rowsLeft(outcomes, run.rowsJob.total));
      return projection.rowsRun({
        sheet,
        task,
        schema,
        ...options,
        columns,
        fields: fieldsOf(schema),
        estimate,
      });
    });
  }

  rows(
    reader: Reader,
    id: string,
    callId: string,
    { offset, limit, status, q }: ResultRowQuery,
  ): Promise<Rows.ResultRowPage> {
    return this.deps.sessionReader.withSession(reader, "read", id, async (agent, projection) => {
      const run = runOf(agent, callId);
      const sheet = await this.sheetOf(agent, run);
      const { byRow } = new RowOutcomes(agent, callId);
      const hasStatus = (row?: RowOutcome): boolean => row !== undefined && stateOf(row) === status;
      const matching = status
        ? sheet.rows.filter(({ number }) => hasStatus(byRow.get(number)))
        : sheet.rows;
      const paged = <Row>(all: Row[]): Row[] => all.slice(offset, offset + limit);
      const read = q ? matching : paged(matching);
      const numbers = new Set(read.map(({ number }) => number));
      const results = await readRowResults(
        this.deps.store.database,
        [...byRow].filter(([number]) => numbers.has(number)),
      );
      const fields = fieldsOf(run.rowsJob.schema);
      const rows = read.map(({ number, cells }) => {
        const [row, result] = [byRow.get(number), results.get(number)];
        const state = row ? stateOf(row) : null;
        return projection.resultRow({
          number,
          cells: cells().map(listedText),
          childId: row?.child.id ?? null,
          status: state === "open" ? (row ? statusOf(row.child) : null) : state,
          values: result
            ? valuesOf(result, fields).map((value) => listedText(String(value ?? "")))
            : null,
          error: state === "open" ? null : (row?.standing?.error ?? null),
        });
      });
      if (!q) return { rows, total: matching.length };
      // Only what this reader is shown is searched, or a link could find out the rest.
      const found = rows.filter(({ cells, values, error }) =>
        containsAllWords([...cells, ...(values ?? []), error].join("\n"), q),
      );
      return { rows: paged(found), total: found.length };
    });
  }

  /** Runs all the rows that have no outcome, or were cancelled, and raises the budget for them. */
  confirm(
    principal: Principal,
    id: string,
    callId: string,
    limit = Infinity,
  ): Promise<{ estimate: Rows.RowsEstimate | null }> {
    const { limits } = this.deps;
    return this.change(principal, id, callId, (tx, agent, run) => {
      if (run.status === "running" && run.rowsState.stop)
        throw new Problem(409, "This run is stopping. Try again once it has written its output.");
      if (agent.parent && run.status !== "running")
        throw new Problem(
          409,
          "A child started this run, which has ended. Send that child a message.",
        );
      const outcomes = new RowOutcomes(agent, callId);
      const total = Math.max(run.progress.calls, Math.min(limit, run.rowsJob.total));
      const rows = rowsLeft(outcomes, total);
      // With nothing left to run, a run that failed still has its output to write.
      if (rows === 0 && run.status !== "failed") return { estimate: null };
      checkTreeLimits(agent, limits, total - outcomes.byRow.size);
      const estimate = this.estimate(agent, outcomes, rows);
      reopenRowsRun(tx, agent, run, total);
      const cancelled = [...outcomes.byRow.values()].filter(
        (row) => stateOf(row) === "cancelled" && isAtRest(row),
      );
      if (run.status !== "running")
        retryChildren(
          tx,
          cancelled.map(({ child }) => child),
          limits,
          "task",
        );
      raiseBudget(tx, agent.tree, usageOfRows(outcomes, rows));
      return { estimate };
    });
  }

  /** One Retry for all of them. Without `numbers`, it takes the rows that failed. */
  retry(
    principal: Principal,
    id: string,
    callId: string,
    numbers?: number[],
  ): Promise<Rows.RowRetryOutcome> {
    return this.change(principal, id, callId, (tx, agent) => {
      const { byRow } = new RowOutcomes(agent, callId);
      const failed = [...byRow].flatMap(([number, row]) =>
        stateOf(row) === "failed" ? number : [],
      );
      const outcome: Rows.RowRetryOutcome = { retried: [], left: [] };
      const children = [...new Set(numbers ?? failed)].flatMap((number) => {
        const row = byRow.get(number);
        const isTaken = row !== undefined && isAtRest(row);
        outcome[isTaken ? "retried" : "left"].push(number);
        return isTaken ? row.child : [];
      });
      retryChildren(tx, children, this.deps.limits, "task");
      return outcome;
    });
  }

  stop(principal: Principal, id: string, callId: string): Promise<void> {
    return this.change(principal, id, callId, (tx, agent, run) => {
      if (run.status === "running")
        stopRowsRun(tx, agent, run, `Stopped by ${actorOf(principal).name}.`);
    });
  }

  private change<Result>(
    principal: Principal,
    id: string,
    callId: string,
    decide: (tx: Transaction, agent: Agent, run: RowsRunRow) => Result,
  ): Promise<Result> {
    const { trees, store } = this.deps;
    return withAuthorizedSession(trees, principal, "write", id, (agent) =>
      store.writer.commit((tx) => decide(tx, agent, runOf(agent, callId))),
    );
  }

  /** A frozen link's tree is a copy, and files belong to the live one. */
  private async sheetOf({ id }: Agent, { rowsJob: job }: RowsRunRow): Promise<InputSheet> {
    const { trees, files } = this.deps;
    const sheet =
      this.openSheets.get(job) ??
      openSheet(
        await trees.withSession(id, (agent) => files.workbook(agent, job.input)),
        job.sheet,
      );
    this.openSheets.set(job, sheet);
    return sheet;
  }

  private estimate(agent: Agent, outcomes: RowOutcomes, rows: number): Rows.RowsEstimate | null {
    const { caps, limits } = this.deps;
    if (rows === 0 || outcomes.measured.rows === 0) return null;
    const usage = usageOfRows(outcomes, rows);
    const amount = { usd: usage.knownCost, tokens: totalTokens(usage) };
    return {
      measuredRows: outcomes.measured.rows,
      rows,
      calls: usage.calls,
      tokens: amount.tokens,
      usd: usage.cost,
      ms: durationOfRows(outcomes, rows, limits),
      exceedsBudget: shortfallOf(agent.tree, outcomes, rows, limits) !== undefined,
      exceedsCap: !caps.hasRoomFor(agent.tree.root.session.ownerId, amount),
    };
  }
}

function runOf(agent: Agent, callId: string): RowsRunRow {
  const run = rowsRunOf(agent, callId);
  if (!run) throw new Problem(404, "This session has no run over rows with this id.");
  return run;
}

function rowsLeft({ counts }: RowOutcomes, total: number): number {
  return total - counts.completed - counts.failed;
}

/** A person's message can have set a row's child to work, though its row has ended. */
function isAtRest({ child }: RowOutcome): boolean {
  return isSettled(child.activation);
}
