import { textOfMessage } from "@/lib/client/chat/transcript-rows";
import type { SnapshotEvent } from "@/lib/domain/events";
import { isNotice, toolCallsOf } from "@/lib/domain/message";

const MAX_CHARS_PARSED_ON_SERVER = 60_000;
/** The parser's time grows with the square of this depth. */
const DEEP_NESTING = /^[ \t]*(?:(?:>|[-*+] |\d+[.)] )[ \t]*){30}/m;

/** Whether parsing a page's Markdown would hold up the server, at anyone's request. */
export function hasHeavyText({ messages, pending, draft, cards }: SnapshotEvent): boolean {
  const said = [...messages, ...pending].filter(({ notes }) => !isNotice(notes));
  const results = said
    .flatMap(({ parts }) => toolCallsOf(parts))
    .filter(({ name }) => name === "final_output");
  const text = [
    ...said.map((message) => textOfMessage(message)),
    ...results.map((call) => call.arguments.replace(/^\{\s*"summary":\s*"|\\n/g, "\n")),
    ...cards.map(({ preview }) => preview?.text),
    draft?.text,
  ].join("\n");
  return text.length > MAX_CHARS_PARSED_ON_SERVER || DEEP_NESTING.test(text);
}
