import type { MessageNotes } from "@/lib/domain/message";
import { quote } from "@/lib/domain/quoting";
import type { ReplyFault } from "@/lib/domain/shown-files";
import type { Agent } from "@/lib/store/tree";

export type ReplyNotes = Pick<MessageNotes, "files" | "faults">;

/**
 * Looks at Markdown that is about to be stored for people. It never fails, and answers at once
 * with nothing if the texts name no file and hold no chart.
 */
export type ReplyReviewer = (
  agent: Agent,
  texts: string[],
  signal: AbortSignal,
) => Promise<ReplyNotes> | undefined;

/** Each is quoted, since it may repeat what a file holds. */
export function listFaults(faults: ReplyFault[]): string {
  return faults.map(({ text }) => `- ${quote(text)}`).join("\n");
}
