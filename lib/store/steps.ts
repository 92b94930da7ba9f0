import { and, eq, sql } from "drizzle-orm";
import { answerTo, type Database } from "./connection";
import { moments, type MomentRow } from "./schema/moments";
import { profiles, type SessionRow } from "./schema/trees";

/** Oldest first. */
export function readMomentsOf(db: Database, { id, rootId }: SessionRow): Promise<MomentRow[]> {
  return answerTo(
    db
      .select()
      .from(moments)
      .where(and(eq(moments.rootId, rootId), eq(moments.sessionId, id)))
      .orderBy(moments.at, sql`rowid`),
  );
}

/** A tree has the profile of each of its own steps, but perhaps not of those that a branch inherited. */
export async function readProfile(
  db: Database,
  rootId: string,
  hash: string,
): Promise<object | undefined> {
  const [row] = await answerTo(
    db
      .select({ profile: profiles.profile })
      .from(profiles)
      .where(and(eq(profiles.rootId, rootId), eq(profiles.hash, hash))),
  );
  return row?.profile;
}
