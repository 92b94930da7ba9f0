import type { Database } from "@/lib/db/connection";
import type { ActivationRow } from "@/lib/db/schema/trees";
import type { JsonObject } from "@/lib/util/json";
import { readCitedRows } from "./queries";
import { buildReport, reportOf } from "./report";
import type { ChildAgent } from "./tree";

export interface StoredResult {
  activation: ActivationRow;
  result: JsonObject;
}

/** The latest conforming result of each of these children of one tree that has one. */
export async function readResults(db: Database, children: ChildAgent[]): Promise<StoredResult[]> {
  const runs = new Map<string, ActivationRow[]>(children.map(({ id }) => [id, []]));
  for (const run of children[0]?.tree.activations.values() ?? []) runs.get(run.childId)?.push(run);
  const found = children.flatMap((child) => readLatestResult(db, child, runs.get(child.id)) ?? []);
  return Promise.all(found);
}

/** The same among some of one child's runs. */
export function readLatestResult(
  db: Database,
  child: ChildAgent,
  runs: ActivationRow[] = [],
): Promise<StoredResult> | undefined {
  const activation = latestConforming(runs);
  return activation && readResultOf(db, child, activation);
}

/** A retry keeps the first run's schema. A continuation has none, and gives only a summary. */
function latestConforming(runs: ActivationRow[]): ActivationRow | undefined {
  const hasSchema = runs.some(({ schema }) => schema !== null);
  return runs
    .filter(({ stopReason, settledAt }) => stopReason === "completed" && settledAt !== null)
    .filter(({ schema }) => (schema !== null) === hasSchema)
    .toSorted((a, b) => b.number - a.number)[0];
}

/** Only the latest activation's rows are sure to be in memory. */
export async function readResultOf(
  db: Database,
  child: ChildAgent,
  activation: ActivationRow,
): Promise<StoredResult> {
  if (activation.id === child.activation.id) {
    return { activation, result: reportOf(child).result as JsonObject };
  }
  const rows = await readCitedRows(db, activation);
  const { result } = buildReport(activation, (seq) => rows.find((row) => row.seq === seq));
  return { activation, result: result as JsonObject };
}
