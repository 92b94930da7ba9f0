import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { MessageNotes } from "@/lib/domain/message";
import type { StopReason } from "@/lib/domain/session";
import type { WorkflowProgress, WorkflowStatus } from "@/lib/domain/workflows";
import type { Json } from "@/lib/util/json";
import { resourceColumns } from "./resource";

const AS_JSON = { mode: "json" } as const;

export interface WorkflowAnswer {
  /** What it returned, or else why it did not. */
  text: string;
  output?: MessageNotes["output"];
  /** Says which of its children could not close what they had open. */
  cleanupError?: string;
}

/** One for each call of the `workflow` tool. Its script is in the call, in row `seq`. */
export const workflows = sqliteTable(
  "workflows",
  {
    sessionId: text("session_id").notNull(),
    callId: text("call_id").notNull(),
    rootId: text("root_id").notNull(),
    seq: integer("seq").notNull(),
    /** All of the script's randomness comes from this. */
    seed: text("seed").notNull(),
    createdAt: integer("created_at").notNull(),

    status: text("status").$type<WorkflowStatus>().notNull(),
    progress: text("progress", AS_JSON).$type<WorkflowProgress>().notNull(),
    /** Null while it runs. */
    answer: text("answer", AS_JSON).$type<WorkflowAnswer>(),
    /** How often it has been run again for children that a person retried. */
    replays: integer("replays").notNull().default(0),
  },
  (table) => [
    primaryKey({ columns: [table.sessionId, table.callId] }),
    index("workflows_by_root").on(table.rootId),
  ],
);

/** How a call of `agent()` ended, as the script is told. */
export interface AgentCallOutcome {
  key: string;
  /** The script's time from then on. */
  at: number;
  /** Null if no child could be started. */
  childId: string | null;
  stopReason: StopReason;
  error: string | null;
  result: Json;
  rejectedResults: number;
}

/** All that a script has learnt from outside, in the order in which it did. */
export const workflowJournal = sqliteTable(
  "journal",
  {
    sessionId: text("session_id").notNull(),
    callId: text("call_id").notNull(),
    position: integer("position").notNull(),
    ending: text("ending", AS_JSON).$type<AgentCallOutcome>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.callId, table.position] })],
);

/** The team's list. Not cached. */
export const savedWorkflows = sqliteTable("saved_workflows", {
  ...resourceColumns,
  name: text("name").notNull(),
  creatorId: text("creator_id").notNull(),
  createdAt: integer("created_at").notNull(),
  call: text("call", AS_JSON).$type<{ script: string; args: Json }>().notNull(),
});

export type WorkflowRow = typeof workflows.$inferSelect;
export type SavedWorkflowRow = typeof savedWorkflows.$inferSelect;
