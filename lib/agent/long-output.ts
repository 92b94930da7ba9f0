import { MAX_INLINE_OUTPUT_CHARS, MAX_OUTPUT_CHARS, OUTPUT_PAGE_CHARS } from "@/lib/domain/limits";
import type { Notes } from "@/lib/domain/message";
import { countOf, openingOf } from "@/lib/domain/text";
import { insertOutput } from "@/lib/store/statements";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";

/** JSON can take six bytes for a character, and a row at the edge holds 2 MB. */
const PIECE_CHARS = 250_000;

/** Returns the text for the conversation. A long answer is stored apart, and yields its first page. */
export function inlineAnswer(
  tx: Transaction,
  agent: Agent,
  callId: string,
  answer: string,
): { text: string; output?: Notes["output"] } {
  if (answer.length <= MAX_INLINE_OUTPUT_CHARS) return { text: answer };
  const whole = withinCeiling(answer);
  for (let start = 0; start < whole.length;) {
    const text = openingOf(whole.slice(start), PIECE_CHARS);
    const piece = { sessionId: agent.id, callId, start, text };
    tx.writeBeside(agent.tree, (batch) => batch.add(insertOutput, piece));
    start += text.length;
  }
  return { text: pageOf(whole, callId, 0, whole.length), output: { chars: whole.length } };
}

/** The opening of `rest`, which begins at `offset` of the output, and how to read on. */
export function pageOf(rest: string, id: string, offset: number, chars: number): string {
  const page = openingOf(rest, OUTPUT_PAGE_CHARS);
  const end = offset + page.length;
  if (end >= chars) return page;
  const next = JSON.stringify({ id, offset: end });
  return `${page}\n[Shortened at ${end} of ${chars} characters. Read on with \`read_output\` ${next}.]`;
}

function withinCeiling(answer: string): string {
  const kept = openingOf(answer, MAX_OUTPUT_CHARS);
  if (kept.length === answer.length) return answer;
  const lost = countOf(answer.length - kept.length, "more character");
  return `${kept}\n[${lost} were over the limit for one answer, and were not kept.]`;
}
