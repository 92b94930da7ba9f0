import { and, eq, sql, type SQL } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import type { Json } from "@/lib/domain/json";
import { argumentsOf, type Author, type Part } from "@/lib/domain/message";
import { answerTo, type Database } from "../connection";
import { inbox, messages, sessions } from "../schema/trees";
import { entries } from "./tables";

/** The root of the tree that an entry is in. */
export const chats = alias(sessions, "chats");

/** An entry of a branch may be for a message that it inherits. */
const ITS_WRITER = sql`coalesce((select source.value ->> 'sessionId'
  from sessions heir, json_each(heir.branch, '$.sources') source
  where heir.id = ${entries.sessionId} and source.value ->> 'throughSeq' >= ${entries.seq}
  order by source.key limit 1), ${entries.sessionId})`;
const ITS_MESSAGE = and(eq(messages.sessionId, ITS_WRITER), eq(messages.seq, entries.seq));
const ITS_INPUT = and(eq(inbox.sessionId, entries.sessionId), eq(inbox.id, entries.inputId));

/** What an entry points to. */
export interface Source {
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
export async function readSources(db: Database, condition: SQL | undefined): Promise<Source[]> {
  const field = (name: "parts" | "author" | "createdAt"): SQL =>
    sql`coalesce(${messages[name]}, ${inbox.message} ->> ${name})`;
  const rows = await answerTo(
    db
      .select({
        id: entries.id,
        sessionId: entries.sessionId,
        rootId: sessions.rootId,
        chatTitle: sql<string | null>`${chats.title}`,
        sessionTitle: sessions.title,
        seq: entries.seq,
        author: field("author").mapWith(messages.author),
        createdAt: sql<number>`coalesce(${field("createdAt")}, ${sessions.updatedAt})`,
        parts: field("parts").mapWith(messages.parts),
      })
      .from(entries)
      .crossJoin(sessions)
      .crossJoin(chats)
      .leftJoin(messages, ITS_MESSAGE)
      .leftJoin(inbox, ITS_INPUT)
      .where(and(IN_ITS_CHAT, condition))
      .orderBy(entries.id),
  );
  return rows.map(({ parts, ...source }) => ({
    ...source,
    text: parts ? parts.flatMap(wordsIn).join("\n") : (source.sessionTitle ?? ""),
  }));
}

/** Joins an entry to its session and its chat. Cross joins hold SQLite to that order. */
export const IN_ITS_CHAT = and(eq(sessions.id, entries.sessionId), eq(chats.id, sessions.rootId));

/** The sizes of the first entries that meet `condition`, found without reading their text. */
export function readSizes(
  db: Database,
  condition: SQL,
  limit: number,
): Promise<{ id: number; bytes: number }[]> {
  const bytes = sql<number>`coalesce(octet_length(${messages.parts}), octet_length(${inbox.message}), 0)`;
  return answerTo(
    db
      .select({ id: entries.id, bytes })
      .from(entries)
      .leftJoin(messages, ITS_MESSAGE)
      .leftJoin(inbox, ITS_INPUT)
      .where(condition)
      .orderBy(entries.id)
      .limit(limit),
  );
}

/** What someone said, and a child's result. Not reasoning, guidance or other calls. */
function wordsIn(part: Part): string[] {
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
