import { and, sql } from "drizzle-orm";
import type { Attachment } from "@/lib/domain/attachments";
import { answerTo, type Database } from "./connection";
import { isWithin, stretchesOf } from "./lineage";
import { messages } from "./schema/trees";
import type { Agent } from "./tree";

/** An attachment of one of the messages on the agent's page, pending or not. */
export async function readAttachment(
  db: Database,
  { session, inbox }: Agent,
  id: string,
): Promise<Attachment | undefined> {
  const pending = inbox.map(({ message }) => message);
  const stored = await answerTo(
    db
      .select({ notes: messages.notes })
      .from(messages)
      .where(and(isWithin(stretchesOf(session)), sql`instr(${messages.notes}, ${id})`)),
  );
  return [...pending, ...stored]
    .flatMap(({ notes }) => notes.attachments ?? [])
    .find((attachment) => attachment.id === id);
}
