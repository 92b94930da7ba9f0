import type { Message } from "@/lib/domain/message";
import { required } from "@/lib/util/assert";

/** Consecutive messages of a conversation, as far back as they have been loaded. */
export interface LoadedHistory {
  messages: Message[];
  /** The `before` of the page that precedes `messages`. */
  next: string | null;
}

/** Old messages that a link has led to. What lies between them and the newest is not loaded. */
export interface Excerpt extends LoadedHistory {
  /** The excerpt has every message up to this `seq`. */
  throughSeq: number;
}

/** A page that was asked for as the one ending at `throughSeq`. */
export interface ExcerptPage extends Excerpt {
  type: "excerpt";
  /** The `throughSeq` of the excerpt that it continues, or null if it begins one. */
  after: number | null;
}

/** The `seq` of a message in a history. Only a pending message has none, and those are kept apart. */
export function seqOf({ seq }: Message): number {
  return required(seq, "A history holds no pending message.");
}

/** Whether `seq` is within the history, or after it. */
export function reachesBackTo({ next }: LoadedHistory, seq: number): boolean {
  return next === null || Number(next) <= seq;
}

/** Once no gap is left between an excerpt and the newest messages, the two become one history. */
export function withExcerptPage(
  { excerpt, ...newest }: LoadedHistory & { excerpt: Excerpt | null },
  { after, messages, next, throughSeq }: ExcerptPage,
): Partial<LoadedHistory> & { excerpt: Excerpt | null } {
  let grown: LoadedHistory = { messages, next };
  if (after !== null) {
    // The reader may have left the excerpt while the page was on its way.
    if (excerpt?.throughSeq !== after) return { excerpt };
    // A page of very long messages is short, and must not be joined across a gap.
    if (reachesBackTo(grown, after + 1)) grown = joinHistories(excerpt, after, messages);
  }
  if (!reachesBackTo(newest, throughSeq + 1)) return { excerpt: { ...grown, throughSeq } };
  if (newest.next === null) return { excerpt: null };
  return { ...joinHistories(grown, Number(newest.next) - 1, newest.messages), excerpt: null };
}

function joinHistories(older: LoadedHistory, seam: number, newer: Message[]): LoadedHistory {
  const messages = [
    ...older.messages.filter((message) => seqOf(message) <= seam),
    ...newer.filter((message) => seqOf(message) > seam),
  ];
  return { messages, next: older.next };
}
