import { covers } from "@/lib/domain/cuts";
import type { Compaction, Message, Truncation } from "@/lib/domain/message";

/** How much of a notice the agent has been given. */
export type NoticeProgress = "waiting" | "shortened" | "whole";

/** Returns the progress of each notice in the conversation, as the compactions after it tell. */
export function noticeProgressIn(messages: readonly Message[]): (seq: number) => NoticeProgress {
  const cuts = standingCuts(
    messages.flatMap(({ seq, notes: { compaction } }) => (compaction ? { seq, compaction } : [])),
  );
  const waitFrom = messages.findLast(({ notes }) => notes.pass)?.notes.pass?.noticesWaitFrom;
  return (seq) => {
    if (seq >= (waitFrom ?? Infinity)) return "waiting";
    return cuts.some((cut) => covers(cut, seq)) ? "shortened" : "whole";
  };
}

/**
 * The cuts that stand after these compactions of one conversation, oldest first. A cut that a
 * summary ended stands for good. One that was lifted does not, since its rows were then sent whole.
 */
function standingCuts(marks: { seq: number | null; compaction: Compaction }[]): Truncation[] {
  const ended = marks.flatMap(({ seq, compaction: { summarySeq, cuts } }, at) => {
    const before = summarySeq === seq ? (marks[at - 1]?.compaction.cuts ?? []) : [];
    return before.filter((cut) => !cuts.some(({ from }) => from === cut.from));
  });
  return [...ended, ...(marks.at(-1)?.compaction.cuts ?? [])];
}
