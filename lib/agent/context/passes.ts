import type { MessageRow } from "@/lib/db/schema/trees";
import { isNotice, type Pass } from "@/lib/domain/message";
import { pluralize } from "@/lib/util/text";
import { bySeq, isModelReply } from "./reading-order";

/** Room for the note that closes a pass. */
export const PASS_NOTE_CHARS = 500;

const OPENING =
  "No person wrote this. More notices or messages arrived than fit in your context, so you get them in several passes.";

/** The pass that takes these rows of all the unanswered input. */
export function passOf(taken: MessageRow[], input: MessageRow[]): Pass {
  const isTaken = new Set(taken);
  const waiting = input.filter((row) => !isTaken.has(row)).toSorted(bySeq);
  return {
    seqs: taken.toSorted(bySeq).map(({ seq }) => seq),
    waiting: waiting.length,
    noticesWaitFrom: waiting.find(({ notes }) => isNotice(notes))?.seq,
  };
}

export function passNote({ waiting }: Pass): string {
  if (waiting === 0) {
    return `${OPENING} This is the last pass: you have now been sent them all, and earlier passes are above or in the summary. Now give the answer, or do the work, that was waiting for them.`;
  }
  return `${OPENING} Still to come: ${pluralize(waiting, "message")}. The next pass follows your reply by itself, and a summary will keep what you have read. Do not conclude or call \`final_output\` before the last pass. Answer a person now if you can without the rest, and act on what cannot wait. Otherwise reply with nothing at all.`;
}

/** Input waits for a later pass. Unlike the context window, this may be asked inside a decision. */
export function hasBacklog(history: readonly MessageRow[]): boolean {
  // While input waits, a pass comes before each reply, so there is no need to look further back.
  let replies = 0;
  const last = history.findLast(
    (row) => row.notes.pass || row.notes.task || (isModelReply(row) && ++replies === 2),
  );
  return (last?.notes.pass?.waiting ?? 0) > 0;
}
