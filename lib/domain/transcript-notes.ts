// What the page and exports say about a row that is not simply somebody's words.
import { pluralize } from "@/lib/util/text";
import type { Cut, Message } from "./message";

export const CUT_NOTES: Record<Cut, string> = {
  stopped: "This reply was stopped before its end.",
  "max-tokens": "This reply was cut at the model's length limit.",
  refusal: "The model refused to go on.",
  empty: "The model's reply was empty.",
};

export function describeCompaction({ seq, notes: { compaction, pass } }: Message): string {
  if (pass) {
    const rest = pass.waiting > 0 ? pass.waiting.toLocaleString("en") : "none";
    return `Reading in passes to fit the model's context: ${pluralize(pass.seqs.length, "message")} now, ${rest} left`;
  }
  if (compaction?.summarySeq === seq)
    return "Earlier turns were summarised to fit the model's context";
  return compaction?.cuts.length
    ? "Long input was shortened to fit the model's context"
    : "Input that was shortened now fits the model's context whole";
}
