import type { MessageRow } from "@/lib/db/schema/trees";
import type { Compaction, Part } from "@/lib/domain/message";
import { noticeIn, renderParts } from "@/lib/domain/stored-parts";
import { createAuthorTagger } from "./author-tags";
import { shortenRows, charsInRows } from "./shortening";

const NO_COMPACTION: Compaction = { keepFrom: 1, summarySeq: null, cuts: [] };

type RenderedRow = Omit<MessageRow, "parts"> & { parts: Part[] };

/** The part of a conversation that goes into a request. A pure function of its rows. */
export interface ContextWindow {
  compaction: Compaction;
  /** A child's task, if it has been summarised, and the summary. */
  lead: MessageRow[];
  /** The lead, then every row from `compaction.keepFrom`. */
  messages: MessageRow[];
  /** The same with their authors' tags and their notices' text, which is what a request holds. */
  tagged: RenderedRow[];
  chars: number;
  /** What the latest request since the compaction held, and what the endpoint counted for it. */
  measured?: { chars: number; inputTokens: number };
}

interface GrowingWindow extends ContextWindow {
  rowsRead: number;
  tagAuthor: (row: MessageRow) => MessageRow;
}

/** A step extends the window of the step before, so that its cost does not grow with the history. */
const windows = new WeakMap<readonly MessageRow[], GrowingWindow>();

/** Not for use inside a decision, whose rows may yet be taken back. */
export function contextWindowOf(history: readonly MessageRow[]): ContextWindow {
  let window = windows.get(history);
  const unread = history.slice(window?.rowsRead ?? 0);
  const compacted = unread.findLast((row) => row.notes.compaction);
  if (compacted?.notes.compaction)
    window = windowAt(history, compacted.seq, compacted.notes.compaction);
  window ??= createWindow(NO_COMPACTION, [], [], 0);

  for (const row of history.slice(window.rowsRead)) {
    const usage = row.step?.usage;
    if (usage?.inputTokens)
      window.measured = { chars: window.chars, inputTokens: usage.inputTokens };
    if (!row.agentVisible) continue;
    window.messages.push(row);
    window.tagged.push(renderRow(window.tagAuthor(row)));
    window.chars += charsInRows([row]);
  }
  window.rowsRead = history.length;
  windows.set(history, window);
  return window;
}

/** The rows from `from` to `through` that a request can hold, before any cut. */
function agentVisibleRows(
  history: readonly MessageRow[],
  from: number,
  through: number,
): MessageRow[] {
  // A summary counts only when it is asked for by itself.
  return history
    .slice(from - 1, through)
    .filter((row) => row.agentVisible && (from === through || !row.notes.compaction));
}

function windowAt(
  history: readonly MessageRow[],
  atSeq: number,
  compaction: Compaction,
): GrowingWindow {
  const { keepFrom, summarySeq, cuts } = compaction;
  const shortened = new Map<number, MessageRow | undefined>();
  for (const { from, through, chars } of cuts) {
    const whole = agentVisibleRows(history, from, through);
    for (const { seq } of whole) shortened.set(seq, undefined);
    for (const short of shortenRows(whole, chars)) shortened.set(short.seq, short);
  }
  const asSent = (rows: (MessageRow | undefined)[]): MessageRow[] =>
    rows.flatMap((one) => (one && shortened.has(one.seq) ? shortened.get(one.seq) : one) ?? []);

  const task = history.slice(0, atSeq).findLast(({ notes }) => notes.task);
  const summary = summarySeq === null ? undefined : history[summarySeq - 1];
  const lead = asSent([task && task.seq < keepFrom ? task : undefined, summary]);
  const kept = agentVisibleRows(history, keepFrom, atSeq).filter(({ notes }) => !notes.compaction);
  return createWindow(compaction, lead, asSent(kept), atSeq);
}

/** An unchanged row stays the same object, whose encoding is remembered. */
function renderRow(row: MessageRow): RenderedRow {
  return isRendered(row) ? row : { ...row, parts: renderParts(row.parts) };
}

function isRendered(row: MessageRow): row is RenderedRow {
  return !noticeIn(row.parts);
}

function createWindow(
  compaction: Compaction,
  lead: MessageRow[],
  kept: MessageRow[],
  rowsRead: number,
): GrowingWindow {
  const messages = [...lead, ...kept];
  const tagAuthor = createAuthorTagger();
  const tagged = messages.map(tagAuthor).map(renderRow);
  return { compaction, lead, messages, tagged, chars: charsInRows(messages), rowsRead, tagAuthor };
}
