import { publicPerson, publicText } from "@/lib/access/thread-projection";
import type { PersonMessageInput } from "@/lib/activations/input";
import type { ThreadSubject } from "@/lib/domain/comments";
import { escapeReservedTags, quote } from "@/lib/domain/quoting";
import type { FoundComment } from "@/lib/store/threads";
import { sha256Hex } from "@/lib/util/digest";

/**
 * A comment as a message that quotes its step. Every link shows a message's text, so a call's
 * arguments go where only the model reads them. The same words make the same id.
 */
export function commentMessage(
  { thread: { subject }, comment }: FoundComment,
  senderId: string,
): PersonMessageInput {
  const { id, author, text } = comment;
  const from = author.id === senderId ? "" : `${publicPerson(author).name} wrote: `;
  return {
    id: `comment-${id}-${sha256Hex(text, 8)}`,
    text: escapeReservedTags(`> ${describe(subject)}\n\n${from}${publicText(comment)}`),
    context:
      subject.kind === "call"
        ? `The arguments of the quoted call begin: ${quote(subject.quote)}`
        : undefined,
  };
}

function describe({ kind, tool, quote: words }: ThreadSubject): string {
  switch (kind) {
    case "message":
      return words;
    case "notice":
      return `The notice of ${words}`;
    case "call":
      return `The call of ${tool}`;
    case "result":
      return `The result ${words}`;
  }
}
