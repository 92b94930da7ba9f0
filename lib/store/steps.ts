import { and, eq, sql } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { profiles } from "@/lib/db/schema/profiles";
import { timelineEvents, type TimelineEventRow } from "@/lib/db/schema/timeline-events";
import type { SessionRow } from "@/lib/db/schema/trees";

/** Oldest first. */
export function readSessionTimelineEvents(
  db: Database,
  { id, rootId }: SessionRow,
): Promise<TimelineEventRow[]> {
  return runQuery(
    db
      .select()
      .from(timelineEvents)
      .where(and(eq(timelineEvents.rootId, rootId), eq(timelineEvents.sessionId, id)))
      .orderBy(timelineEvents.at, sql`rowid`),
  );
}

/** A tree has the profile of each of its own steps, but perhaps not of those that a branch inherited. */
export async function readProfile(
  db: Database,
  rootId: string,
  hash: string,
): Promise<object | undefined> {
  const [row] = await runQuery(
    db
      .select({ profile: profiles.profile })
      .from(profiles)
      .where(and(eq(profiles.rootId, rootId), eq(profiles.hash, hash))),
  );
  return row?.profile;
}
