import type { MessageRow } from "@/lib/db/schema/trees";
import type { Compaction, Facts, Part } from "@/lib/domain/message";
import { noticeIn, renderParts } from "@/lib/domain/stored-parts";
import { isWrapped, rewrapPart } from "../tool-calls/wrapping";
import { createAuthorTagger } from "./author-tags";
import { ReadingOrder } from "./reading-order";
import { shortenRows, charsInRows } from "./shortening";

type RenderedRow = Omit<MessageRow, "parts"> & { parts: Part[] };

/** The part of a conversation that goes into a request. A pure function of its rows. */
export class ContextWindow {
  readonly order = new ReadingOrder();
  compaction: Compaction = { keepFrom: 1, summarySeq: null, cuts: [] };
  /** A child's task, if it has been summarised, and the summary. */
  lead: MessageRow[] = [];
  /** What a request holds: the lead and the kept rows, with authors' tags and notices' text. */
  tagged: RenderedRow[] = [];
  chars = 0;
  /** Of those, the rows of facts. They are never shortened, summarised or put off. */
  factChars = 0;
  /** The latest fact on each subject. */
  told: Facts = {};
  rowsRead = 0;
  /** What the latest request held, and what its endpoint counted for it. */
  measured?: { model: string; chars: number; inputTokens: number };
  private wholeLead: MessageRow[] = [];
  /** By `seq`, what stands for each row that is cut. */
  private shortened = new Map<number, MessageRow | undefined>();
  private tagAuthor = createAuthorTagger();

  /** Reads the rows that the history has gained. */
  follow(history: readonly MessageRow[]): void {
    const added = history.slice(this.rowsRead);
    this.rowsRead = history.length;
    let isRearranged = false;
    for (const row of added) {
      if (this.order.add(row)) isRearranged = true;
      if (row.notes.facts) this.told = { ...this.told, ...row.notes.facts };
      const { usage, chars } = row.step ?? {};
      if (usage?.inputTokens && chars !== undefined)
        this.measured = { model: usage.model, chars, inputTokens: usage.inputTokens };
      if (!row.notes.compaction) continue;
      this.compaction = row.notes.compaction;
      const summary = history[(this.compaction.summarySeq ?? 0) - 1];
      this.wholeLead = [this.order.summarisedTask, summary].filter((one) => one !== undefined);
    }
    if (isRearranged) this.rebuild(history);
    else this.extend(added.filter(isSent));
  }

  /** The rows between the lead and row `seq`, as a request holds them, but for facts. */
  rowsSentBefore(seq: number): MessageRow[] {
    return this.applyCuts(this.exchangeBefore(seq));
  }

  /** The lead and those rows, as they would be with nothing cut. */
  wholeRowsBefore(seq: number): MessageRow[] {
    return [...this.wholeLead, ...this.exchangeBefore(seq)];
  }

  private exchangeBefore(seq: number): MessageRow[] {
    return this.order.rowsBefore(seq).filter((row) => isSent(row) && !row.notes.facts);
  }

  private rebuild(history: readonly MessageRow[]): void {
    this.shortened = new Map();
    for (const { from, through, chars } of this.compaction.cuts) {
      // A summary counts only when it is asked for by itself.
      const whole = history
        .slice(from - 1, through)
        .filter((row) => from === through || isSent(row));
      for (const { seq } of whole) this.shortened.set(seq, undefined);
      for (const short of shortenRows(whole, chars)) this.shortened.set(short.seq, short);
    }
    this.lead = this.applyCuts(this.wholeLead);
    this.tagAuthor = createAuthorTagger();
    this.tagged = [];
    this.chars = 0;
    this.factChars = 0;
    const kept = this.applyCuts(this.order.kept.filter(isSent));
    this.extend([...this.order.summarisedFacts(), ...this.lead, ...kept]);
  }

  private extend(rows: MessageRow[]): void {
    for (const row of rows) this.tagged.push(renderRow(this.tagAuthor(row)));
    this.chars += charsInRows(rows);
    this.factChars += charsInRows(rows.filter(({ notes }) => notes.facts));
  }

  private applyCuts(rows: MessageRow[]): MessageRow[] {
    const { shortened } = this;
    return rows.flatMap((row) => (shortened.has(row.seq) ? shortened.get(row.seq) : row) ?? []);
  }
}

/** A step extends the window of the step before, so that its cost does not grow with the history. */
const windows = new WeakMap<readonly MessageRow[], ContextWindow>();

/** Not for use inside a decision, whose rows may yet be taken back. */
export function contextWindowOf(history: readonly MessageRow[]): ContextWindow {
  const window = windows.get(history) ?? new ContextWindow();
  windows.set(history, window);
  window.follow(history);
  return window;
}

/** A summary is sent in the lead, and not in its own place. */
function isSent({ agentVisible, notes }: MessageRow): boolean {
  return agentVisible && (!notes.compaction || notes.pass !== undefined);
}

/** An unchanged row stays the same object, whose encoding is remembered. */
export function renderRow(row: MessageRow): RenderedRow {
  return isRendered(row) ? row : { ...row, parts: renderParts(row.parts).map(rewrapPart) };
}

function isRendered(row: MessageRow): row is RenderedRow {
  return !noticeIn(row.parts) && !row.parts.some(isWrapped);
}
