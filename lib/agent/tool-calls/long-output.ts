import { insertOutput } from "@/lib/db/statements";
import { MAX_INLINE_OUTPUT_CHARS, MAX_OUTPUT_CHARS, OUTPUT_PAGE_CHARS } from "@/lib/domain/limits";
import type { MessageNotes } from "@/lib/domain/message";
import type { Transaction } from "@/lib/store/transaction";
import type { Agent } from "@/lib/store/tree";
import { pluralize, firstChars } from "@/lib/util/text";

/** JSON can take six bytes for a character, and a row at the edge holds 2 MB. */
const PIECE_CHARS = 250_000;

/** Returns the text for the conversation. A long answer is stored apart, and yields its first page. */
export function spillLongOutput(
  tx: Transaction,
  agent: Agent,
  callId: string,
  answer: string,
): { text: string; output?: MessageNotes["output"] } {
  if (answer.length <= MAX_INLINE_OUTPUT_CHARS) return { text: answer };
  const whole = truncateToLimit(answer);
  for (let start = 0; start < whole.length;) {
    const text = firstChars(whole.slice(start), PIECE_CHARS);
    const piece = { sessionId: agent.id, callId, start, text };
    tx.writeUncached(agent.tree, (batch) => batch.add(insertOutput, piece));
    start += text.length;
  }
  return {
    text: formatOutputPage(whole, callId, 0, whole.length),
    output: { chars: whole.length },
  };
}

/** The opening of `rest`, which begins at `offset` of the output, and how to read on. */
export function formatOutputPage(rest: string, id: string, offset: number, chars: number): string {
  const page = firstChars(rest, OUTPUT_PAGE_CHARS);
  const end = offset + page.length;
  if (end >= chars) return page;
  const next = JSON.stringify({ id, offset: end });
  return `${page}\n[Shortened at ${end} of ${chars} characters. Read on with \`read_output\` ${next}.]`;
}

function truncateToLimit(answer: string): string {
  const kept = firstChars(answer, MAX_OUTPUT_CHARS);
  if (kept.length === answer.length) return answer;
  const lost = pluralize(answer.length - kept.length, "more character");
  return `${kept}\n[${lost} were over the limit for one answer, and were not kept.]`;
}
