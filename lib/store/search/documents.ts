import { and, eq, isNull, sql, type SQL } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { runQuery, type Database } from "@/lib/db/connection";
import { inbox, messages, sessions } from "@/lib/db/schema/trees";
import { searchEntries } from "@/lib/db/search-tables";
import { argumentsOf } from "@/lib/domain/message";
import type { Author } from "@/lib/domain/principal";
import type { StoredPart } from "@/lib/domain/stored-parts";
import type { Json } from "@/lib/util/json";
import { stripMarkdown } from "@/lib/util/strip-markdown";

/** The root of the tree that an entry is in. */
export const rootChats = alias(sessions, "chats");

/** An entry of a branch may be for a message that it inherits. */
const OWNING_SESSION_ID = sql`coalesce((select source.value ->> 'sessionId'
  from sessions heir, json_each(heir.branch, '$.sources') source
  where heir.id = ${searchEntries.sessionId} and source.value ->> 'throughSeq' >= ${searchEntries.seq}
  order by source.key limit 1), ${searchEntries.sessionId})`;
const ENTRY_MESSAGE_JOIN = and(
  eq(messages.sessionId, OWNING_SESSION_ID),
  eq(messages.seq, searchEntries.seq),
);
const ENTRY_INPUT_JOIN = and(
  eq(inbox.sessionId, searchEntries.sessionId),
  eq(inbox.id, searchEntries.inputId),
);

/** What an entry points to. */
export interface SearchDocument {
  id: number;
  sessionId: string;
  rootId: string;
  chatTitle: string | null;
  sessionTitle: string | null;
  seq: number | null;
  /** Null for a title. */
  author: Author | null;
  createdAt: number;
  /** All of it that can be found. */
  text: string;
}

/** Of the entries that meet `condition`, oldest first. */
export async function readSearchDocuments(
  db: Database,
  condition: SQL | undefined,
): Promise<SearchDocument[]> {
  const field = (name: "parts" | "author" | "createdAt"): SQL =>
    sql`coalesce(${messages[name]}, ${inbox.message} ->> ${name})`;
  const rows = await runQuery(
    db
      .select({
        id: searchEntries.id,
        sessionId: searchEntries.sessionId,
        rootId: sessions.rootId,
        chatTitle: sql<string | null>`${rootChats.title}`,
        sessionTitle: sessions.title,
        seq: searchEntries.seq,
        author: field("author").mapWith(messages.author),
        createdAt: sql<number>`coalesce(${field("createdAt")}, ${sessions.updatedAt})`,
        parts: field("parts").mapWith(messages.parts),
      })
      .from(searchEntries)
      .crossJoin(sessions)
      .crossJoin(rootChats)
      .leftJoin(messages, ENTRY_MESSAGE_JOIN)
      .leftJoin(inbox, ENTRY_INPUT_JOIN)
      .where(and(ENTRY_CHAT_JOIN, condition))
      .orderBy(searchEntries.id),
  );
  return rows.map(({ parts, ...source }) => ({
    ...source,
    text: parts ? parts.flatMap(wordsIn).join("\n") : (source.sessionTitle ?? ""),
  }));
}

/** The page draws an agent's words as Markdown, and a person's as they were typed. */
export function displayedText({ author, text }: SearchDocument): string {
  return author?.kind === "agent" ? stripMarkdown(text) : text;
}

/** The text as it is drawn, and then the words that were written differently, such as links. */
export function findableText(document: SearchDocument): string {
  const displayed = displayedText(document);
  if (displayed === document.text) return displayed;
  const others = new Set(document.text.split(/\s+/));
  for (const word of displayed.split(/\s+/)) others.delete(word);
  return [displayed, ...others].join("\n");
}

/**
 * Joins an entry to its session and its chat. Cross joins hold SQLite to that order. Nothing of a
 * trial is found.
 */
export const ENTRY_CHAT_JOIN = and(
  eq(sessions.id, searchEntries.sessionId),
  eq(rootChats.id, sessions.rootId),
  isNull(sessions.trialId),
);

/** The sizes of the first entries that meet `condition`, found without reading their text. */
export function readDocumentSizes(
  db: Database,
  condition: SQL,
  limit: number,
): Promise<{ id: number; bytes: number }[]> {
  const bytes = sql<number>`coalesce(octet_length(${messages.parts}), octet_length(${inbox.message}), 0)`;
  return runQuery(
    db
      .select({ id: searchEntries.id, bytes })
      .from(searchEntries)
      .leftJoin(messages, ENTRY_MESSAGE_JOIN)
      .leftJoin(inbox, ENTRY_INPUT_JOIN)
      .where(condition)
      .orderBy(searchEntries.id)
      .limit(limit),
  );
}

/** What someone said, and a child's result. Not reasoning, guidance or other calls. */
function wordsIn(part: StoredPart): string[] {
  if (part.type === "text") return [part.text];
  if (part.type !== "tool-call" || part.name !== "final_output") return [];
  return valuesIn(argumentsOf(part) ?? null);
}

/** Without recursion, since a model may nest its arguments deeper than the stack allows. */
function valuesIn(json: Json): string[] {
  const values: string[] = [];
  const waiting = [json];
  for (let value; (value = waiting.pop()) !== undefined;) {
    if (typeof value !== "object") values.push(String(value));
    else if (value) for (const inner of Object.values(value).toReversed()) waiting.push(inner);
  }
  return values;
}
