import { bulkAdd, bulkInsert, bulkUpdate, type BulkWrite } from "./batch";
import type { Statement } from "./connection";
import { toolOutputs } from "./schema/files";
import { profiles } from "./schema/profiles";
import { threads } from "./schema/threads";
import { timelineEvents } from "./schema/timeline-events";
import { activations, catalog, inbox, messages, sessions } from "./schema/trees";
import type { SessionRow } from "./schema/trees";
import { dailyUsage } from "./schema/usage";
import { workflows } from "./schema/workflows";
import { copyInheritedSearchEntries } from "./search-tables";

// The catalog and the messages have no update: they are written once.
export const insertSession = bulkInsert(sessions);
export const insertCatalogEntry = bulkInsert(catalog);
export const insertActivation = bulkInsert(activations);
export const insertMessage = bulkInsert(messages);
export const insertInput = bulkInsert(inbox);
export const insertTimelineEvent = bulkInsert(timelineEvents);
export const insertOutput = bulkInsert(toolOutputs);
export const insertProfile = bulkInsert(profiles);
export const insertWorkflow = bulkInsert(workflows);
export const insertThread = bulkInsert(threads);
export const addDailyUsage = bulkAdd(dailyUsage);

export const updateSession = bulkUpdate(sessions, [
  "ownerId",
  "title",
  "isNamed",
  "visibility",
  "memberIds",
  "answers",
  "news",
  "model",
  "effort",
  "delegation",
  "updatedAt",
  "phase",
  "lastSeq",
  "lastInput",
  "dueInput",
  "haltedSeq",
  "begunCalls",
  "overflow",
  "asks",
  "approvals",
  "standingAnswers",
  "openAsks",
  "steps",
  "lastModel",
  "cwd",
  "asker",
  "sentTools",
  "usage",
  "treeUsage",
  "stop",
  "crashes",
  "budgetFrom",
  "budgetPause",
  "capPause",
  "outagePause",
  "hold",
  "deferral",
  "spareCalls",
  "trial",
]);

export const updateActivation = bulkUpdate(activations, [
  "retryId",
  "group",
  "queuedAt",
  "startedAt",
  "workedMs",
  "workingSince",
  "attempts",
  "rejectedResults",
  "reminders",
  "textSeq",
  "resultSeq",
  "resultCallId",
  "resultFiles",
  "external",
  "stopReason",
  "error",
  "cleanupError",
  "settledAt",
]);

export const updateWorkflow = bulkUpdate(workflows, [
  "status",
  "progress",
  "answer",
  "replays",
  "rowsState",
]);

export const updateThread = bulkUpdate(threads, ["subject", "shownAt", "comments", "resolved"]);

export function deleteThread(id: string): Statement {
  return { sql: "delete from threads where id = ?", args: [id] };
}

export const updateInput = bulkUpdate(inbox, ["message"]);

/** The fields that an update stores. */
export type PatchFor<Write> =
  Write extends BulkWrite<infer Row, infer Field> ? Partial<Pick<Row, Field>> : never;

export function deleteTree(chat: SessionRow): Statement[] {
  const inTree = "session_id in (select id from sessions where root_id = ?)";
  const ofTree = [
    `delete from journal where ${inTree}`,
    `delete from inbox where ${inTree}`,
    "delete from frozen_rows where share_id in (select id from shares where root_id = ?)",
    ...[
      "marks",
      "moments",
      "shares",
      "threads",
      "profiles",
      "workflows",
      "recipe_versions",
      "activations",
      "catalog",
      "sessions",
    ].map((table) => `delete from ${table} where root_id = ?`),
  ].map((sql) => ({ sql, args: [chat.id] }));
  return [
    ...deleteConversations(chat),
    ...ofTree,
    copyInheritedSearchEntries(chat.familyId ?? chat.id),
  ];
}

/** Rows that a branch inherits stay, with their long answers, until the last such branch goes. */
function deleteConversations({ id, familyId, branch }: SessionRow): Statement[] {
  const isOwnerless = `session_id in (select id from sessions where root_id = ?
    union select value from json_each(?) where value not in (select id from sessions))`;
  const args = [id, JSON.stringify(branch?.sources.map(({ sessionId }) => sessionId) ?? [])];
  const inheritedSeq = `select coalesce(max(source.value ->> 'throughSeq'), 0)
    from sessions heir, json_each(heir.branch, '$.sources') source
    where heir.family_id = ? and heir.id <> ? and source.value ->> 'sessionId' = messages.session_id`;
  const answered = `select 1 from messages
    where messages.session_id = outputs.session_id and parts ->> '$[0].callId' = call_id`;
  return [
    {
      sql: `delete from messages where ${isOwnerless} and seq > (${inheritedSeq})`,
      args: [...args, familyId ?? id, id],
    },
    { sql: `delete from outputs where ${isOwnerless} and not exists (${answered})`, args },
  ];
}
