import { pluralize } from "@/lib/util/text";
import type { QueryResult } from "./engine";

/** Well under the length at which an answer is cut into pages. */
const MAX_TABLE_CHARS = 16_000;
const MAX_NOTES = 20;

/** The count and the notes go first, where no length of table can hide them. */
export function formatResult(result: QueryResult, writtenTo?: string): string {
  const lines = [lineOf(result.columns)];
  let chars = 0;
  for (const line of result.rows.map(lineOf)) {
    if (chars > MAX_TABLE_CHARS) break;
    chars += line.length;
    lines.push(line);
  }
  const shown = lines.length - 1;
  const rows = pluralize(result.rowCount, "row");
  const count = writtenTo ? `Wrote ${rows} to ${writtenTo}.` : `${rows}.`;
  const rest = writtenTo ? "" : " For the rest, narrow the query, use OFFSET, or set `output`.";
  const limit = shown < result.rowCount ? ` Only the first ${shown} are shown.${rest}` : "";
  const notes = result.notes.slice(0, MAX_NOTES);
  const unsaid = result.notes.length - notes.length;
  if (unsaid > 0)
    notes.push(`There are notes on ${pluralize(unsaid, "more file")}. Query each alone.`);
  return [count + limit, ...notes.map((note) => `[${note}]`), ...lines].join("\n");
}

function lineOf(cells: (string | null)[]): string {
  const escape = (text: string): string => text.replace(/\r\n?|\n/g, "\\n").replaceAll("|", "\\|");
  return cells.map((cell) => (cell === null ? "NULL" : escape(cell))).join(" | ");
}
