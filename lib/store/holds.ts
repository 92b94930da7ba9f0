import { eq, sql } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { sessions } from "@/lib/db/schema/trees";
import { dailyUsage } from "@/lib/db/schema/usage";

export async function readRootsWithHolds(db: Database): Promise<string[]> {
  const rows = await runQuery(
    db
      .selectDistinct({ rootId: sessions.rootId })
      .from(sessions)
      .where(sql`${sessions.phase} <> 'idle' and ${sessions.hold} is not null`),
  );
  return rows.map(({ rootId }) => rootId);
}

/** Every reply is counted in the daily usage, which outlives its chat. */
export async function hasModelAnswered(db: Database, model: string): Promise<boolean> {
  const rows = await runQuery(
    db.select({ day: dailyUsage.day }).from(dailyUsage).where(eq(dailyUsage.model, model)).limit(1),
  );
  return rows.length > 0;
}
