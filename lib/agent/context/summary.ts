import type { ModelMessage } from "@/lib/models/model";
import { createAuthorTagger } from "./author-tags";
import { LEAD_SHARE, SUMMARY_INPUT_SHARE } from "./compaction-plan";
import { shortenRows, transcriptOf } from "./shortening";
import type { ContextWindow } from "./window";

export const SUMMARY_HEADING =
  "No person wrote this. It is a summary that stands for the earlier part of this conversation:";

interface SummaryRequest {
  messages: ModelMessage[];
  transcript: string;
  /** The longest that the summary may be. */
  summaryChars: number;
}

/** Asks for a summary of the rows before `keepFrom`, and of the summary so far. A pure function. */
export function summaryRequest(
  window: ContextWindow,
  keepFrom: number,
  room: number,
): SummaryRequest {
  const earlier = window.lead.filter(({ seq }) => seq === window.compaction.summarySeq);
  const rows = window.rowsSentBefore(keepFrom);
  const read = [...earlier, ...shortenRows(rows, Math.floor(room * SUMMARY_INPUT_SHARE))];
  const transcript = read.map(createAuthorTagger()).map(transcriptOf).join("\n\n");
  const summaryChars = Math.floor(room * LEAD_SHARE) - SUMMARY_HEADING.length;
  const ask = `Summarise this in at most ${Math.floor(summaryChars / 8)} words.`;
  const text = `${ask}\n\n<transcript>\n${transcript}\n</transcript>`;
  return {
    messages: [{ role: "user", parts: [{ type: "text", text }] }],
    transcript,
    summaryChars,
  };
}
