import { and, desc, eq, gte, lt, lte } from "drizzle-orm";
import { answerTo, type Database } from "./connection";
import { readCaller } from "./lineage";
import { outputs } from "./schema/files";
import type { Stretch } from "./schema/trees";

/**
 * Characters `from` to `to` of a long answer within these history ranges, and its whole length.
 * Null if there is none.
 */
export async function readOutput(
  db: Database,
  stretches: Stretch[],
  callId: string,
  from = 0,
  to = Number.MAX_SAFE_INTEGER,
): Promise<{ text: string; chars: number } | null> {
  const sessionId = await readCaller(db, stretches, callId);
  if (sessionId === undefined) return null;
  const ofCall = and(eq(outputs.sessionId, sessionId), eq(outputs.callId, callId));
  const pieceAt = (offset: number): Promise<(typeof outputs.$inferSelect)[]> =>
    answerTo(
      db
        .select()
        .from(outputs)
        .where(and(ofCall, lte(outputs.start, offset)))
        .orderBy(desc(outputs.start))
        .limit(1),
    );
  const [[first], [last]] = await Promise.all([pieceAt(from), pieceAt(Number.MAX_SAFE_INTEGER)]);
  if (!first || !last) return null;
  const pieces = await answerTo(
    db
      .select({ text: outputs.text })
      .from(outputs)
      .where(and(ofCall, gte(outputs.start, first.start), lt(outputs.start, to)))
      .orderBy(outputs.start),
  );
  const joined = pieces.map(({ text }) => text).join("");
  return {
    text: joined.slice(from - first.start, to - first.start),
    chars: last.start + last.text.length,
  };
}
