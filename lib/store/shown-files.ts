import { and, sql } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { packedRow, unpackRows } from "@/lib/db/packed-rows";
import { messages, type MessageRow } from "@/lib/db/schema/trees";
import { historyRangesOf, inHistoryRanges } from "./history-ranges";
import type { Agent } from "./tree";

/** The rows on these agents' pages that show a file, or only those that name `digest`. Newest first. */
export function readRowsWithFiles(
  db: Database,
  agents: Agent[],
  digest = '"digest":',
): Promise<MessageRow[]> {
  const ranges = agents.flatMap(({ session }) => historyRangesOf(session));
  return runQuery(
    unpackRows(
      db
        .select(packedRow(messages))
        .from(messages)
        .where(and(sql`instr(${messages.notes}, ${digest})`, inHistoryRanges(ranges)))
        .orderBy(sql`${messages.createdAt} desc`),
    ),
  );
}
