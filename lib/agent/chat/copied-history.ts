import { toolCallsOf, type Message, type Part, type ToolCallPart } from "@/lib/domain/message";
import { quote } from "@/lib/domain/quoting";
import type { Child } from "@/lib/domain/session";
import { NOTICE_OPENING, type StoredPart } from "@/lib/domain/stored-parts";
import type { MessageInit } from "@/lib/store/transaction";
import { authorTagPart } from "../context/author-tags";
import { guidanceMessage } from "../conversation";

const NOT_SHARED = "The link that this chat was made from did not show this output.";
const NOT_ANSWERED = "This call had no answer yet when the conversation was copied.";
const NOT_COPIED = "(Its attachments were not copied.)";
const COPIED =
  "The conversation above was copied from a share link. You are now the agent of a chat of its own: answer its people in text. The children mentioned above are not yours, and will send nothing more.";

/**
 * The history of a new chat, made only from what a link shows. A model can go on from it: every
 * call has an answer, so none ever runs, and nothing that the link withheld is left as a blank.
 */
export function copySharedHistory(shown: Message[], children: Child[]): MessageInit[] {
  const results = new Map(children.map((child) => [child.activationId, child.result]));
  const history: MessageInit[] = [];
  let unanswered: ToolCallPart[] = [];
  const closeCalls = (): void => void history.push(...unanswered.splice(0).map(placeholderAnswer));

  // A link withholds summaries, and their marks count rows that the copy numbers differently.
  for (const message of shown.filter(({ notes }) => !notes.compaction)) {
    const { role, author, userVisible, agentVisible, createdAt } = message;
    const { attachments, ...notes } = message.notes;
    // The new chat has none of the link's files.
    notes.files &&= notes.files.map(({ address }) => ({ address, unavailable: "not-shared" }));
    if (role !== "tool") closeCalls();
    let parts: StoredPart[] = message.parts.map(withPlaceholder);
    if (notes.delivered && parts.length === 0) {
      parts = [receiptText(message, results.get(notes.delivered.activationId))];
    }
    if ((notes.replayed ?? notes.rowsEnded) && parts.length === 0)
      parts = [{ type: "text", text: NOT_SHARED }];
    if (attachments || (author.kind === "person" && parts.length === 0)) {
      parts.push({ type: "text", text: NOT_COPIED });
    }
    // Whoever continues the chat is not the one who wrote this.
    if (author.kind === "person") parts.unshift(authorTagPart(author, notes.talk === true));
    history.push({ role, author, userVisible, agentVisible, notes, createdAt, parts });
    unanswered = [...unanswered, ...toolCallsOf(parts)].filter(
      ({ id }) => !parts.some((part) => part.type === "tool-result" && part.callId === id),
    );
  }
  closeCalls();
  return history.length === 0 ? [] : [...history, guidanceMessage(COPIED)];
}

function withPlaceholder(part: Part): Part {
  return part.type === "tool-result" && part.text === "" ? { ...part, text: NOT_SHARED } : part;
}

/** In place of a notice's text: what its receipt and the child's card show. */
function receiptText({ notes: { ending } }: Message, result: Child["result"] = null): Part {
  const lines = [
    NOTICE_OPENING,
    `Child: ${quote(ending?.label ?? null)}`,
    `Outcome: ${ending?.stopReason}`,
    result !== null && `Result: ${quote(result)}`,
    "</agent_notice>",
  ];
  return { type: "text", text: lines.filter(Boolean).join("\n") };
}

function placeholderAnswer({ id, name }: ToolCallPart): MessageInit {
  return {
    role: "tool",
    author: { kind: "system" },
    parts: [{ type: "tool-result", callId: id, name, text: NOT_ANSWERED, isError: true }],
  };
}
