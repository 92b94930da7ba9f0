import type { Json } from "@/lib/util/json";

/** Encloses what Skein tells an agent of the date, its person and its settings. */
export const FACTS_TAG = "skein_context";

/** The start of a tag that only Skein may write, such as `<agent_notice`. */
const RESERVED_TAG = /<(?=[\s/]*(?:agent_notice|agent_message|skein_author|skein_context))/gi;

/** JSON on one line, in which someone's words can neither close a notice nor open another. */
export function quote(value: Json): string {
  return JSON.stringify(value).replace(RESERVED_TAG, "\\u003c");
}

/** The same for words that stay Markdown, where the entity reads as the character. */
export function escapeReservedTags(text: string): string {
  return text.replace(RESERVED_TAG, "&lt;");
}
