import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { FileSnapshot } from "@/lib/domain/files";
import type { MessageNotes } from "@/lib/domain/message";
import type { Actor } from "@/lib/domain/principal";
import type { NewRowsRun } from "@/lib/domain/rows-requests";
import type { StopReason } from "@/lib/domain/session";
import type { WorkflowProgress, WorkflowStatus } from "@/lib/domain/workflows";
import type { Json, JsonObject } from "@/lib/util/json";
import { resourceColumns } from "./resource";

const AS_JSON = { mode: "json" } as const;

export interface WorkflowAnswer {
  /** What it returned, or else why it did not. */
  text: string;
  output?: MessageNotes["output"];
  /** Says which of its children could not close what they had open. */
  cleanupError?: string;
}

/** What a run over rows was asked to do. Its paths are from the top of the workspace. */
export interface RowsJob {
  input: FileSnapshot;
  sheet: string;
  /** What was passed over in it. */
  notes: string[];
  /** The sheet's rows that are not empty. */
  total: number;
  task: string;
  schema: JsonObject;
  output: string;
  options: Pick<NewRowsRun, "model" | "effort" | "tools" | "recipe">;
  /** Who started it, if the agent did not. */
  person?: Actor;
}

export interface RowsState {
  /** So many of the first rows get a child. A stop makes it 0. */
  limit: number;
  /** How it will end, once its rows have settled and its output is written. */
  stop?: { status: "failed" | "cancelled"; reason: string };
  /** Where it writes, and the contents that it may replace there: those that it found or wrote. */
  output: { path: string; digests: string[]; isWritten?: true };
}

/** One for each run over rows, and each call of `workflow`, whose script is in row `seq`. */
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

    // Only for a run over rows.
    rowsJob: text("rows_job", AS_JSON).$type<RowsJob>(),
    rowsState: text("rows_state", AS_JSON).$type<RowsState>(),
  },
  (table) => [
    primaryKey({ columns: [table.sessionId, table.callId] }),
    index("workflows_by_root").on(table.rootId),
    index("workflows_running")
      .on(table.rootId)
      .where(sql`status = 'running'`),
  ],
);

/** How a call of `agent()`, `readFile()` or `writeFile()` ended, as the script is told. */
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
  /** What a call of `readFile()` or `writeFile()` did. A replay leaves a changed file `kept`. */
  file?: FileSnapshot & { action: "read" | "written" | "kept" };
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
export type RowsRunRow = WorkflowRow & { rowsJob: RowsJob; rowsState: RowsState };
export type SavedWorkflowRow = typeof savedWorkflows.$inferSelect;
