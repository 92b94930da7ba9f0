import { and, between, eq, gte, lte, sql } from "drizzle-orm";
import { runQuery, type Database } from "@/lib/db/connection";
import { timelineEvents, type TimelineEvent } from "@/lib/db/schema/timeline-events";
import { messages, type ActivationRow } from "@/lib/db/schema/trees";
import { MAX_TIMELINE_ROWS } from "@/lib/domain/limits";
import type { Role } from "@/lib/domain/message";
import type { TimedEvent, TimedToolResult, TimedStep } from "@/lib/domain/timeline";
import type { CallUsage } from "@/lib/domain/usage";
import { required } from "@/lib/util/assert";
import { Problem } from "@/lib/util/problem";
import { pluralize } from "@/lib/util/text";
import { createReadTracker, NOTICE_ACTIVATION_ID, NOTICES_IN_PASS } from "./notice-reads";
import type { Agent } from "./tree";

export interface StoredLane {
  agent: Agent;
  activations: ActivationRow[];
  steps: TimedStep[];
  answers: TimedToolResult[];
  moments: TimedEvent[];
}

/** A message without its words. */
type Outline = [
  sessionId: string,
  seq: number,
  role: Role,
  createdAt: number,
  noticeOf: string | null,
  noticesInPass: string[] | null,
  startedAt: number | null,
  usage: CallUsage | null,
  calls: [id: string, name: string, isError: 0 | 1 | null][],
];

const OUTLINE = sql`json_array(
  ${messages.sessionId}, ${messages.seq}, ${messages.role}, ${messages.createdAt},
  ${NOTICE_ACTIVATION_ID}, json(${NOTICES_IN_PASS}),
  ${messages.step} ->> '$.startedAt', ${messages.step} -> '$.usage',
  json((select json_group_array(json_array(
      coalesce(part.value ->> 'id', part.value ->> 'callId'), part.value ->> 'name',
      part.value ->> 'isError' and ${messages.notes} ->> 'postponed' is null))
    from json_each(case when ${messages.role} = 'user' then '[]' else ${messages.parts} end) as part
    where part.value ->> 'type' in ('tool-call', 'tool-result')))
)`.mapWith((json: string) => JSON.parse(json) as Outline);

/**
 * The lanes of `top` and of those of these descendants that may have changed from `since` on. The
 * cache and the database must stand still meanwhile.
 */
export async function readLanes(
  db: Database,
  top: Agent,
  descendants: Agent[],
  since: number,
  until: number,
): Promise<StoredLane[]> {
  const eventsBySession = await readTimedEvents(db, top.session.rootId, since, until);
  const lanes = new Map<string, StoredLane>();
  for (const agent of [top, ...descendants]) {
    const own = eventsBySession.get(agent.id) ?? [];
    if (agent !== top && own.length === 0 && isUnchangedSince(agent, since)) continue;
    lanes.set(agent.id, { agent, activations: [], steps: [], answers: [], moments: own });
  }
  for (const row of top.tree.activations.values()) lanes.get(row.childId)?.activations.push(row);

  const agents = [...lanes.values()].map(({ agent }) => agent);
  let readBy = createReadTracker();
  let lastId = "";
  for (const outline of await readOutlines(db, agents, since)) {
    const [id, seq, role, at, noticeOf, noticesInPass, startedAt, usage, calls] = outline;
    const lane = required(lanes.get(id), "only the lanes' own rows were read");
    if (id !== lastId) [lastId, readBy] = [id, createReadTracker()];
    const read = readBy({ noticeOf, noticesInPass, isReply: role === "assistant" && !!usage });
    // A chat that continues a link begins with copies, which are older than it is.
    if (at < Math.max(since, lane.agent.session.createdAt)) continue;
    if (role === "tool") {
      for (const [callId, , isError] of calls)
        lane.answers.push({ seq, at, callId, isError: !!isError });
    } else if (usage || calls.length > 0) {
      lane.steps.push({
        seq,
        startedAt,
        at,
        isSummary: role === "user",
        inputTokens: usage?.inputTokens ?? 0,
        outputTokens: usage?.outputTokens ?? 0,
        cost: usage?.cost ?? null,
        calls: calls.map(([callId, name]) => ({ id: callId, name })),
        read,
      });
    }
  }
  return [...lanes.values()];
}

function isUnchangedSince({ session, activation }: Agent, since: number): boolean {
  if (session.phase === "running" || session.phase === "parked" || session.hold) return false;
  return (activation?.settledAt ?? activation?.createdAt ?? since) < since;
}

/** Each conversation from its last reply before `since`, since the next reads what follows that. */
async function readOutlines(db: Database, agents: Agent[], since: number): Promise<Outline[]> {
  // Rows stored after this moment are left out, which is what keeps a frozen tree frozen.
  const ends = JSON.stringify(
    Object.fromEntries(agents.map((one) => [one.id, one.session.lastSeq])),
  );
  const afterReply =
    since === 0
      ? sql`1`
      : sql`coalesce((select seq + 1 from messages as reply
    where reply.session_id = lane.key and role = 'assistant' and step is not null and created_at < ${since}
    order by seq desc limit 1), 1)`;
  const rows = await runQuery(
    db
      .select({ outline: OUTLINE })
      .from(sql`json_each(${ends}) as lane`)
      .crossJoin(messages)
      .where(
        and(
          eq(messages.sessionId, sql`lane.key`),
          gte(messages.seq, afterReply),
          lte(messages.seq, sql`lane.value`),
        ),
      )
      .orderBy(messages.sessionId, messages.seq)
      .limit(MAX_TIMELINE_ROWS + 1),
  );
  if (rows.length <= MAX_TIMELINE_ROWS) return rows.map(({ outline }) => outline);
  const limit = pluralize(MAX_TIMELINE_ROWS, "message");
  throw new Problem(409, `A timeline shows at most ${limit}. Open a child to see its own.`);
}

async function readTimedEvents(
  db: Database,
  rootId: string,
  since: number,
  until: number,
): Promise<Map<string, TimedEvent[]>> {
  const { sessionId, seq, at, what } = timelineEvents;
  const lastRowAt = sql<number | null>`(select created_at from messages
    where messages.session_id = moments.session_id and messages.seq = moments.seq - 1)`;
  const rows = await runQuery(
    db
      .select({ sessionId, seq, at, what, lastRowAt })
      .from(timelineEvents)
      .where(and(eq(timelineEvents.rootId, rootId), between(at, since, until)))
      .orderBy(at, sql`rowid`),
  );
  const bySession = new Map<string, TimedEvent[]>();
  for (const row of rows) {
    const events = bySession.get(row.sessionId) ?? [];
    events.push(toTimedEvent(row.what, row, row.lastRowAt ?? 0));
    bySession.set(row.sessionId, events);
  }
  return bySession;
}

function toTimedEvent(
  what: TimelineEvent,
  { seq, at }: Pick<TimedEvent, "seq" | "at">,
  lastRowAt: number,
): TimedEvent {
  if (what.kind === "crash") return { kind: what.kind, seq, at, from: lastRowAt };
  if (!("from" in what)) return { ...what, seq, at };
  const { kind, from, error, profile } = what;
  return { kind, seq, at, from, error, hasRequest: profile !== undefined };
}
