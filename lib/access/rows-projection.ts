// Through a link, a run's input, task and paths count as a call's arguments.
import type { RowsRunRow } from "@/lib/db/schema/workflows";
import type { ResultRow, RowsCard, RowsRunDetails } from "@/lib/domain/rows";
import { redactedErrorOf } from "./link-errors";

export function teamRowsCard({
  rowsJob: job,
  rowsState: { output },
  progress,
}: RowsRunRow): RowsCard {
  return {
    path: job.input.path,
    output: output.isWritten && output.path,
    keptOutput: output.path === job.output ? undefined : job.output,
    total: job.total,
    overBudget: progress.overBudget,
  };
}

export function linkRowsCard(
  { path, output, keptOutput, total }: RowsCard,
  hidesArguments: boolean,
): RowsCard {
  return hidesArguments ? { total } : { path, output, keptOutput, total };
}

export function linkRowsRun(
  { sheet, task, schema, model, columns, fields }: RowsRunDetails,
  hidesArguments: boolean,
): RowsRunDetails {
  if (hidesArguments) return { columns: [], fields, estimate: null };
  return { sheet, task, schema, model, columns, fields, estimate: null };
}

export function linkResultRow(
  { number, cells, childId, status, values, error }: ResultRow,
  hidesArguments: boolean,
): ResultRow {
  const redacted = status && redactedErrorOf({ error, status });
  return { number, cells: hidesArguments ? [] : cells, childId, status, values, error: redacted };
}
