import { and, sql } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { messages } from "@/lib/db/schema/trees";
import type { Attachment } from "@/lib/domain/attachments";
import { inHistoryRanges, historyRangesOf } from "./history-ranges";
import type { Agent } from "./tree";

/** An attachment of one of the messages on the agent's page, pending or not. */
export async function readAttachment(
  db: Database,
  { session, inbox }: Agent,
  id: string,
): Promise<Attachment | undefined> {
  const pending = inbox.map(({ message }) => message);
  const stored = await runQuery(
    db
      .select({ notes: messages.notes })
      .from(messages)
      .where(and(inHistoryRanges(historyRangesOf(session)), sql`instr(${messages.notes}, ${id})`)),
  );
  return [...pending, ...stored]
    .flatMap(({ notes }) => notes.attachments ?? [])
    .find((attachment) => attachment.id === id);
}
