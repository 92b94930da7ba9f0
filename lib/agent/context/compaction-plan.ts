import type { MessageRow } from "@/lib/db/schema/trees";
import { toolCallsOf, type Truncation } from "@/lib/domain/message";
import { charsInRows } from "./shortening";
import type { ContextWindow } from "./window";

// These are fractions of the context budget.
/** The most for the summary, and again for a child's task. */
export const LEAD_SHARE = 0.15;
const UNANSWERED_SHARE = 0.6;
const RECENT_SHARE = 0.15;
/** The most that one request for a summary is given to read, besides the summary so far. */
export const SUMMARY_INPUT_SHARE = 0.8;

export type CompactionPlan =
  | { kind: "shorten"; cuts: Truncation[] }
  | { kind: "summarise"; rows: MessageRow[]; keepFrom: number };

/**
 * One step towards a window that fits, or nothing if it fits or cannot be helped. What the model
 * has answered is summarised, oldest first. What it has not is only ever shortened.
 */
export function planCompaction(
  history: readonly MessageRow[],
  window: ContextWindow,
  room: number,
): CompactionPlan | undefined {
  if (window.chars <= room) return undefined;
  const { lead, messages, compaction } = window;
  const firstUnanswered = Math.max(firstUnansweredSeq(history), compaction.keepFrom);
  const body = messages.slice(lead.length);
  const answered = body.filter(({ seq }) => seq < firstUnanswered);
  const unanswered = body.slice(answered.length);
  const spare = room * (1 - LEAD_SHARE) - charsInRows(lead) - charsInRows(unanswered);

  if (spare < 0 || answered.length === 0) {
    const lastSeq = history.findLast(({ notes }) => !notes.compaction)?.seq ?? 0;
    const cuts = [
      ...lead.map((row) => cutFor([row], row.seq, room * LEAD_SHARE)),
      cutFor(unanswered, lastSeq, room * UNANSWERED_SHARE),
    ].filter((cut): cut is Truncation => cut !== undefined && isTighter(cut, compaction.cuts));
    if (cuts.length > 0) return { kind: "shorten", cuts: mergeCuts(compaction.cuts, cuts) };
  }
  if (answered.length === 0) return undefined;
  const recentChars = Math.min(spare, room * RECENT_SHARE, charsInRows(answered) / 4);
  const rows = oldestSteps(
    answered,
    Math.min(room * SUMMARY_INPUT_SHARE, charsInRows(answered) - recentChars),
  );
  return { kind: "summarise", rows, keepFrom: answered[rows.length]?.seq ?? firstUnanswered };
}

/** Answers to calls count as unanswered input, and cannot be parted from the reply that made them. */
function firstUnansweredSeq(history: readonly MessageRow[]): number {
  const reply = history.findLast(({ role }) => role === "assistant");
  if (reply && toolCallsOf(reply.parts).length > 0) return reply.seq;
  // What people said among themselves calls for no answer.
  const since = history.slice(reply?.seq ?? 0);
  return since.find(({ notes }) => !notes.talk && !notes.compaction)?.seq ?? history.length + 1;
}

/** Whole steps from the start: as many as fit, and at least one. */
function oldestSteps(rows: MessageRow[], chars: number): MessageRow[] {
  let taken = 0;
  let size = 0;
  for (const [at, row] of rows.entries()) {
    size += charsInRows([row]);
    if (rows[at + 1]?.role === "tool") continue;
    if (taken > 0 && size > chars) break;
    taken = at + 1;
  }
  return rows.slice(0, taken);
}

function cutFor(rows: MessageRow[], through: number, chars: number): Truncation | undefined {
  const [first] = rows;
  if (!first || charsInRows(rows) <= chars) return undefined;
  return { from: first.seq, through, chars: Math.floor(chars) };
}

function isTighter(cut: Truncation, earlier: Truncation[]): boolean {
  return !earlier.some(
    ({ from, through, chars }) => from === cut.from && through >= cut.through && chars <= cut.chars,
  );
}

function mergeCuts(earlier: Truncation[], added: Truncation[]): Truncation[] {
  const isReplaced = (old: Truncation): boolean => added.some(({ from }) => from === old.from);
  return [...earlier.filter((old) => !isReplaced(old)), ...added];
}
