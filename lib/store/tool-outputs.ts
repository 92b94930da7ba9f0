import { and, desc, eq, gte, lt, lte } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { toolOutputs } from "@/lib/db/schema/files";
import type { HistoryRange } from "@/lib/db/schema/trees";
import { readCallingSessionId } from "./history-ranges";

/**
 * Characters `from` to `to` of a long answer within these history ranges, and its whole length.
 * Null if there is none.
 */
export async function readOutput(
  db: Database,
  ranges: HistoryRange[],
  callId: string,
  from = 0,
  to = Number.MAX_SAFE_INTEGER,
): Promise<{ text: string; chars: number } | null> {
  const sessionId = await readCallingSessionId(db, ranges, callId);
  if (sessionId === undefined) return null;
  const ofCall = and(eq(toolOutputs.sessionId, sessionId), eq(toolOutputs.callId, callId));
  const pieceAt = (offset: number): Promise<(typeof toolOutputs.$inferSelect)[]> =>
    runQuery(
      db
        .select()
        .from(toolOutputs)
        .where(and(ofCall, lte(toolOutputs.start, offset)))
        .orderBy(desc(toolOutputs.start))
        .limit(1),
    );
  const [[first], [last]] = await Promise.all([pieceAt(from), pieceAt(Number.MAX_SAFE_INTEGER)]);
  if (!first || !last) return null;
  const pieces = await runQuery(
    db
      .select({ text: toolOutputs.text })
      .from(toolOutputs)
      .where(and(ofCall, gte(toolOutputs.start, first.start), lt(toolOutputs.start, to)))
      .orderBy(toolOutputs.start),
  );
  const joined = pieces.map(({ text }) => text).join("");
  return {
    text: joined.slice(from - first.start, to - first.start),
    chars: last.start + last.text.length,
  };
}
