import { checkTreeLimits, refuseIfHalted } from "@/lib/activations/creation";
import { acceptFromPerson } from "@/lib/activations/input";
import { pauseIfExhausted, refuseIfOnSpareCalls, renewUnlessSpent } from "@/lib/agent/budget";
import type { RowsJob, RowsRunRow } from "@/lib/db/schema/workflows";
import { extensionOf, resolvePath } from "@/lib/domain/files";
import { MAX_MESSAGE_CHARS, type Limits } from "@/lib/domain/limits";
import { RESERVED_ID_PREFIX } from "@/lib/domain/message";
import type { Actor } from "@/lib/domain/principal";
import { quote } from "@/lib/domain/quoting";
import { compileTask } from "@/lib/domain/row-task";
import { MAP_ROWS_TOOL } from "@/lib/domain/rows";
import type { NewRowsRun } from "@/lib/domain/rows-requests";
import { emptyWorkflowProgress } from "@/lib/domain/workflows";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent, Tree } from "@/lib/store/tree";
import { rowsRunOf, runningRowsIn } from "@/lib/store/workflows";
import { Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { checkIsWritable, checkMayUse } from "../files";
import { ERROR_COLUMN, fieldsOf } from "./output";
import { childRequestOf, type RowsDeps } from "./run-rows";
import { openSheet, type InputSheet } from "./sheet";

/** It names no file, since a link that withholds arguments shows it. */
const STARTED = "Run a task over the rows of a sheet.";

interface Origin {
  /** The same one twice starts one run. */
  callId: string;
  /** Without one, the agent asks. */
  person?: Actor;
  signal?: AbortSignal;
}

export function checkMayMapRows(agent: Agent): void {
  for (const tool of ["read_file", "write_file"] as const) checkMayUse(agent, tool, MAP_ROWS_TOOL);
}

/** Stores a run, which the workflow runner then picks up. Whatever is wrong is refused before that. */
export async function startRowsRun(
  { store, files, manager, limits }: RowsDeps,
  agent: Agent,
  {
    path: givenPath,
    output: givenOutput,
    sheet: name,
    limit = Infinity,
    task,
    schema,
    ...options
  }: NewRowsRun,
  { callId, person, signal }: Origin,
): Promise<RowsRunRow> {
  const known = rowsRunOf(agent, callId);
  if (known) return known;
  const { tree } = agent;
  checkIsWritable(agent);
  // People name files from the top of the workspace.
  const cwd = person ? "" : agent.session.cwd;
  const [path, output] = [resolvePath(givenPath, cwd), resolvePath(givenOutput, cwd)];
  if (!["csv", "xlsx"].includes(extensionOf(output)))
    throw new Problem(400, `output: ${quote(givenOutput)} must end in .csv or .xlsx`);
  if (output === path)
    throw new Problem(400, `output: ${quote(givenOutput)} is the input. Name another file.`);
  const replaced = await files.inspect(agent, output);

  const input = await files.snapshot(agent, path);
  const sheet = openSheet(await files.workbook(agent, input, signal), name);
  const total = sheet.rows.length;
  if (total === 0) throw new Problem(400, `${quote(givenPath)} has no rows under its header.`);
  const job: RowsJob = {
    input,
    sheet: sheet.name,
    notes: sheet.notes,
    total,
    task,
    schema,
    output,
    options,
    person,
  };
  await manager.checkRequest(agent, childRequestOf(agent, job, task));
  checkFields(fieldsOf(schema), sheet.columns);
  checkTasks(task, sheet);

  const rows = Math.min(limit, total);
  return store.writer.commit((tx) => {
    const earlier = rowsRunOf(agent, callId);
    if (earlier) return earlier;
    if (person) announce(tx, agent, person, callId, limits);
    else {
      refuseIfHalted(agent);
      refuseIfOnSpareCalls(agent);
    }
    checkTreeLimits(agent, limits, rows);
    checkOutputIsFree(tree, output);
    const run: RowsRunRow = {
      sessionId: agent.id,
      callId,
      rootId: agent.session.rootId,
      seq: agent.session.lastSeq,
      seed: "",
      createdAt: tx.now,
      status: "running",
      progress: { ...emptyWorkflowProgress(), calls: rows },
      answer: null,
      replays: 0,
      rowsJob: job,
      rowsState: {
        limit: rows,
        output: { path: output, digests: replaced ? [replaced.digest] : [] },
      },
    };
    tx.putWorkflow(agent, run);
    return run;
  });
}

/** Gives the run its place in the conversation, with a message that asks nothing of the agent. */
function announce(
  tx: Transaction,
  chat: Agent,
  person: Actor,
  callId: string,
  limits: Limits,
): void {
  const sent = {
    id: `${RESERVED_ID_PREFIX}rows:${callId}`,
    text: STARTED,
    isTalk: true,
    rowsRun: callId,
  };
  acceptFromPerson(tx, chat, person, sent, "steer");
  pauseIfExhausted(tx, chat.tree, limits);
  renewUnlessSpent(tx, chat.tree);
}

/** Spreadsheets and SQL take names that differ only in case for the same. */
function checkFields(fields: string[], columns: string[]): void {
  if (fields.length === 0)
    throw new Problem(400, "schema: its `properties` must name the new columns");
  const fold = (name: string): string => name.trim().toLowerCase();
  const taken = new Map(columns.map((column) => [fold(column), `the column ${quote(column)}`]));
  taken.set(ERROR_COLUMN, "the column that says why a row failed").set("", "no name");
  for (const field of fields) {
    const other = taken.get(fold(field));
    if (other)
      throw new Problem(
        400,
        `schema: the field ${quote(field)} collides with ${other}. Give it another name.`,
      );
    taken.set(fold(field), `the field ${quote(field)}`);
  }
}

function checkTasks(task: string, { columns, rows }: InputSheet): void {
  const taskOf = compileTask(task, columns);
  for (const { number, cells } of rows) {
    const text = taskOf(cells());
    if (!/\S/.test(text)) throw new Problem(400, `task: it would be empty for row ${number}`);
    if (text.length <= MAX_MESSAGE_CHARS) continue;
    const limit = pluralize(MAX_MESSAGE_CHARS, "character");
    throw new Problem(400, `task: it would be longer than ${limit} for row ${number}`);
  }
}

function checkOutputIsFree(tree: Tree, output: string): void {
  if (!runningRowsIn(tree).some(({ rowsJob }) => rowsJob.output === output)) return;
  throw new Problem(
    409,
    `output: a run that is under way will write ${quote(output)}. Name another file.`,
  );
}
