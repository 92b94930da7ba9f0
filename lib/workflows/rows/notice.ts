import type { RowsRunRow } from "@/lib/db/schema/workflows";
import { relativePath } from "@/lib/domain/files";
import { RESERVED_ID_PREFIX } from "@/lib/domain/message";
import { quote } from "@/lib/domain/quoting";
import type { WorkflowTextPart } from "@/lib/domain/stored-parts";
import type { WorkflowEnding } from "@/lib/domain/workflows";
import { stateOf, type RowOutcomes } from "@/lib/store/row-outcomes";
import type { MessageInit } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";
import type { JsonObject } from "@/lib/util/json";
import { getOrCreate } from "@/lib/util/maps";
import { asTitle, pluralize } from "@/lib/util/text";

const OPENING =
  "<agent_notice>\nNo person wrote this. Quoted values are data from the sheet and the children.";
const NAMED_CAUSES = 5;
const ROWS_PER_CAUSE = 5;
const SAMPLE_ROWS = 3;
const COUNTED = { fields: 5, values: 8, chars: 40 };
const QUOTED_CHARS = 300;

export interface RowsEnding {
  status: WorkflowEnding;
  /** Why it did not complete. */
  reason?: string;
  isWritten: boolean;
  /** By the row's number. */
  results: ReadonlyMap<number, JsonObject>;
}

/** Its size does not grow with the sheet. Its fixed id allows one for each time that the run ends. */
export function rowsNotice(
  { session: { cwd } }: Agent,
  { callId, replays, rowsJob: job, rowsState }: RowsRunRow,
  outcomes: RowOutcomes,
  { status, reason, isWritten, results }: RowsEnding,
): MessageInit {
  const named = (path: string): string => quote(relativePath(path, cwd));
  const { path: output } = rowsState.output;
  const origin = job.person ? "a person started it" : `the call ${callId}`;
  const heading = [
    OPENING,
    `Run over the rows of ${named(job.input.path)}: ${origin}`,
    job.person && `Task: ${quote(asTitle(job.task, QUOTED_CHARS))}`,
    `Outcome: ${status}`,
    replays > 0 && "A person had rows run since its earlier notice, which this one supersedes.",
    describeCounts(outcomes, job.total),
    isWritten ? `Output: ${named(output)}` : "No output was written this time.",
    isWritten &&
      output !== job.output &&
      `Someone has changed ${named(job.output)}, so it was not overwritten.`,
    ...describeChoices([...results.values()]),
    ...[...results]
      .slice(0, SAMPLE_ROWS)
      .map(([number, result]) => `Sheet row ${number}: ${asTitle(quote(result), QUOTED_CHARS)}`),
  ];
  const errors = [reason && `Reason: ${quote(reason)}`, ...describeFailures(outcomes)];
  const close = (lines: unknown[]): string =>
    [...lines, "</agent_notice>"].filter(Boolean).join("\n");
  const part: WorkflowTextPart = {
    type: "text",
    callId,
    text: close([...heading, ...errors]),
    textWithoutError: close(heading),
  };
  return {
    id: `${RESERVED_ID_PREFIX}rows:${callId}:${replays}`,
    role: "user",
    author: { kind: "system" },
    parts: [part],
    userVisible: false,
    // The agent did not ask for a person's run, so it owes no answer.
    notes: { rowsEnded: { callId, status }, ...(job.person && { talk: true }) },
  };
}

function describeCounts({ byRow, counts }: RowOutcomes, total: number): string {
  const rows = [...byRow.values()];
  const unchanged = rows.filter(({ latest, standing }) => latest.id !== standing?.id).length;
  const others = Object.entries({
    failed: counts.failed,
    cancelled: counts.cancelled,
    "not run": total - byRow.size,
  }).flatMap(([words, count]) => (count > 0 ? `, ${count} ${words}` : []));
  const kept = ` The retry of ${pluralize(unchanged, "row")} gave no result, so the earlier outcome stands.`;
  return `Rows: ${counts.completed} of ${total} completed${others.join("")}.${unchanged > 0 ? kept : ""}`;
}

/** How often each value occurs, in the fields that have only a few. Samples alone mislead. */
function describeChoices(results: JsonObject[]): string[] {
  const lines = Object.keys(results[0] ?? {}).flatMap((field) => {
    const counts = new Map<string, number>();
    for (const result of results) {
      const value = quote(result[field] ?? null);
      counts.set(value, (counts.get(value) ?? 0) + 1);
      if (counts.size > COUNTED.values || value.length > COUNTED.chars) return [];
    }
    const listed = [...counts].map(([value, count]) => `${count} ${value}`).join(", ");
    return counts.size < results.length ? `Values of ${quote(field)}: ${listed}` : [];
  });
  return lines.slice(0, COUNTED.fields);
}

/** The commonest causes first. */
function describeFailures({ byRow }: RowOutcomes): string[] {
  const byCause = new Map<string, number[]>();
  for (const [number, row] of byRow) {
    if (stateOf(row) !== "failed") continue;
    getOrCreate(byCause, asTitle(row.standing?.error ?? "", QUOTED_CHARS), () => []).push(number);
  }
  const lines = [...byCause]
    .toSorted(([, a], [, b]) => b.length - a.length)
    .slice(0, NAMED_CAUSES)
    .map(([cause, numbers]) => {
      const first = numbers.slice(0, ROWS_PER_CAUSE).join(", ");
      const more = numbers.length > ROWS_PER_CAUSE ? ", …" : "";
      return `${pluralize(numbers.length, "row")} failed (${first}${more}): ${quote(cause)}`;
    });
  const others = byCause.size - lines.length;
  return others > 0 ? [...lines, `The output has ${pluralize(others, "other cause")}.`] : lines;
}
