import { and, sql } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { messages } from "@/lib/db/schema/trees";
import type { Attachment } from "@/lib/domain/attachments";
import { inHistoryRanges, historyRangesOf } from "./history-ranges";
import type { Agent } from "./tree";

/**
 * An attachment of one of the messages on the agent's page, pending or not. An image comes with the
 * digest of the picture that the model was shown.
 */
export async function readAttachment(
  db: Database,
  { session, inbox }: Agent,
  id: string,
): Promise<(Attachment & { picture?: string }) | undefined> {
  const pending = inbox.map(({ message }) => message);
  const stored = await runQuery(
    db
      .select({ notes: messages.notes, parts: messages.parts })
      .from(messages)
      .where(and(inHistoryRanges(historyRangesOf(session)), sql`instr(${messages.notes}, ${id})`)),
  );
  return [...pending, ...stored]
    .flatMap(({ notes: { attachments = [] }, parts }) => {
      const images = attachments.filter(({ kind }) => kind === "image");
      const pictures = parts.filter((part) => part.type === "image");
      return attachments.map((one) => ({ ...one, picture: pictures[images.indexOf(one)]?.file }));
    })
    .find((attachment) => attachment.id === id);
}
