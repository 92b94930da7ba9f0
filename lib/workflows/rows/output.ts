import { updateRowsState } from "@/lib/agent/rows-runs";
import type { Database } from "@/lib/db/connection";
import type { RowsRunRow } from "@/lib/db/schema/workflows";
import { FileProblem } from "@/lib/domain/files";
import { readResultOf } from "@/lib/store/results";
import type { RowOutcome, RowOutcomes } from "@/lib/store/row-outcomes";
import type { Store } from "@/lib/store/store";
import type { Agent } from "@/lib/store/tree";
import { isRowsRun, stillRunning } from "@/lib/store/workflows";
import type { CellValue } from "@/lib/tables/workbook";
import { digestOfBytesNow } from "@/lib/util/digest";
import { isJsonObject, type Json, type JsonObject } from "@/lib/util/json";
import { checkIsWritable, type WorkflowFiles } from "../files";
import type { InputSheet } from "./sheet";

export const ERROR_COLUMN = "error";
const NOT_RUN = "Not run.";

/** The new columns, in the schema's order. */
export function fieldsOf({ properties }: JsonObject): string[] {
  return isJsonObject(properties) ? Object.keys(properties) : [];
}

/** A list or an object goes into its cell as JSON. */
export function valuesOf(result: JsonObject | undefined, fields: string[]): CellValue[] {
  return fields.map((field) => {
    const value: Json = result && Object.hasOwn(result, field) ? (result[field] ?? null) : null;
    return typeof value === "object" && value !== null ? JSON.stringify(value) : value;
  });
}

/** By the row's number, in the sheet's order, for those of the rows that have a result. */
export async function readRowResults(
  db: Database,
  rows: Iterable<[number, RowOutcome]>,
): Promise<Map<number, JsonObject>> {
  const results = new Map<number, JsonObject>();
  for (const [number, { child, standing }] of [...rows].toSorted(([a], [b]) => a - b)) {
    if (standing?.stopReason === "completed")
      results.set(number, (await readResultOf(db, child, standing)).result);
  }
  return results;
}

/**
 * Replaces only a file that is as the run found or left it. If someone has changed it, the output
 * goes beside it from then on.
 */
export async function writeOutput(
  { store, files }: { store: Store; files: WorkflowFiles },
  agent: Agent,
  run: RowsRunRow,
  sheet: InputSheet,
  { byRow }: RowOutcomes,
  results: ReadonlyMap<number, JsonObject>,
): Promise<void> {
  checkIsWritable(agent);
  const { rowsJob: job, rowsState } = run;
  const fields = fieldsOf(job.schema);
  const heading = [...fields, errorColumnBeside([...sheet.columns, ...fields])];
  const bytes = await sheet.withColumns(job.output, heading, (number) => {
    const { error = NOT_RUN } = byRow.get(number)?.standing ?? {};
    return [...valuesOf(results.get(number), fields), error];
  });

  const found = await files.inspect(agent, rowsState.output.path);
  const isOurs = !found || rowsState.output.digests.includes(found.digest);
  const path = isOurs ? rowsState.output.path : await freePathBeside(files, agent, job.output);
  // Stored first, so that after a crash the run knows the file for its own, written or not.
  const digests = [...(found && isOurs ? [found.digest] : []), digestOfBytesNow(bytes)];
  await store.writer.commit((tx) => {
    const row = stillRunning(agent, run);
    const isWritten = isOurs ? rowsState.output.isWritten : undefined;
    if (row && isRowsRun(row))
      updateRowsState(tx, agent, row, { output: { path, digests, isWritten } });
  });
  if (found?.digest === digests.at(-1) && isOurs) return;
  if (!(await files.write(agent, path, bytes, digests))) throw new FileProblem("ESTALE", path);
}

/** The output of one run can be the input of the next, and then has such a column already. */
function errorColumnBeside(columns: string[]): string {
  const taken = new Set(columns.map((column) => column.toLowerCase()));
  let name = ERROR_COLUMN;
  for (let number = 2; taken.has(name); number++) name = `${ERROR_COLUMN}_${number}`;
  return name;
}

async function freePathBeside(files: WorkflowFiles, agent: Agent, path: string): Promise<string> {
  for (let number = 2; ; number++) {
    const beside = path.replace(/\.\w+$/, `-${number}$&`);
    if (!(await files.inspect(agent, beside))) return beside;
  }
}
