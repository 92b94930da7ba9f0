import type { MessageRow } from "@/lib/db/schema/trees";
import { textOf, toolCallsOf } from "@/lib/domain/message";
import { renderParts } from "@/lib/domain/stored-parts";
import { toolResultOf } from "./conversation";

/** Enough for ten rounds of a loop of six replies. The limit of steps ends a longer loop. */
const MAX_REPLIES = 60;

/** A reply's calls with their answers, or a message from another agent, as strings to compare. */
type Exchange = string[];

/**
 * How often the latest reply has made the same calls and got the same answers, since anything new
 * last happened. It looks at no more than the last `replies` replies.
 */
export function countRepeats(history: readonly MessageRow[], replies: number): number {
  const exchanges = latestExchanges(history, Math.min(replies, MAX_REPLIES));
  const [latest = []] = exchanges;
  let count = 0;
  for (const [at, exchange] of exchanges.entries()) {
    if (isSame(exchange, latest)) count++;
    const isNew = !exchanges.slice(at + 1).some((earlier) => isSame(earlier, exchange));
    if (isNew) break;
  }
  return count;
}

/** Newest first. */
function latestExchanges(history: readonly MessageRow[], replies: number): Exchange[] {
  const exchanges: Exchange[] = [];
  const answers = new Map<string, string>();
  for (let at = history.length - 1, left = replies; left > 0; at--) {
    const row = history[at];
    if (!row) break;
    if (row.role === "tool") {
      answers.set(toolResultOf(row).callId, answerIn(row));
    } else if (row.role === "assistant") {
      left--;
      const calls = toolCallsOf(row.parts);
      if (calls.length === 0) continue;
      exchanges.push(
        calls.flatMap((call) => [call.name, call.arguments, answers.get(call.id) ?? ""]),
      );
    } else if (row.author.kind === "agent") {
      exchanges.push([textOf(renderParts(row.parts))]);
    }
  }
  return exchanges;
}

/** A shortened answer names its call, which is all that differs between two of the same. */
function answerIn(row: MessageRow): string {
  const { text, callId } = toolResultOf(row);
  return row.notes.output ? text.replaceAll(callId, "") : text;
}

function isSame(one: Exchange, other: Exchange): boolean {
  return one.length === other.length && one.every((text, at) => text === other[at]);
}
