import { covers, standingCuts } from "@/lib/domain/cuts";
import type { Message } from "@/lib/domain/message";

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
