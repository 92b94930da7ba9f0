import type { ModelMessage } from "@/lib/models/model";
import type { MessageRow } from "@/lib/store/schema/trees";
import { signer } from "../authors";
import { LEAD_SHARE, READING_SHARE } from "./remedy";
import { shorten, transcriptOf } from "./shortening";
import type { Window } from "./window";

export const SUMMARY_HEADING =
  "No person wrote this. It is a summary that stands for the earlier part of this conversation:";

interface SummaryRequest {
  messages: ModelMessage[];
  transcript: string;
  /** The longest that the summary may be. */
  summaryChars: number;
}

/** Asks for a summary of `rows`, and of the window's summary so far. A pure function. */
export function summaryRequest(window: Window, rows: MessageRow[], room: number): SummaryRequest {
  const earlier = window.lead.filter(({ seq }) => seq === window.compaction.summarySeq);
  const read = [...earlier, ...shorten(rows, Math.floor(room * READING_SHARE))];
  const transcript = read.map(signer()).map(transcriptOf).join("\n\n");
  const summaryChars = Math.floor(room * LEAD_SHARE) - SUMMARY_HEADING.length;
  const ask = `Summarise this in at most ${Math.floor(summaryChars / 8)} words.`;
  const text = `${ask}\n\n<transcript>\n${transcript}\n</transcript>`;
  return {
    messages: [{ role: "user", parts: [{ type: "text", text }] }],
    transcript,
    summaryChars,
  };
}
