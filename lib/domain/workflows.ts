import type { Json } from "@/lib/util/json";
import type { BudgetForecast, RowsCard } from "./rows";

export const WORKFLOW_TOOL = "workflow";

/** docs/reference/limits.md says what happens at each. */
export const MAX_SCRIPT_CHARS = 50_000;
export const MAX_SCRIPT_STEPS = 100_000_000;
export const MAX_SCRIPT_MEGABYTES = 64;
export const MAX_SCRIPTS_IN_MEMORY = 8;
export const MAX_AGENT_CALLS = 10_000;
export const MAX_AGENT_CALLS_CHARS = 20_000_000;
export const MAX_FILE_CALLS = 1_000;
/** Of one file that a script reads, and of all that it reads and writes. */
export const MAX_SCRIPT_FILE_BYTES = 5_000_000;
export const MAX_SCRIPT_FILES_BYTES = 20_000_000;
export const MAX_PHASES = 50;
export const MAX_PHASE_CHARS = 100;
export const MAX_LOG_LINES = 100;
export const MAX_LOG_LINE_CHARS = 300;
export const MAX_SAVED_WORKFLOWS = 200;

export type WorkflowEnding = "completed" | "failed" | "cancelled";
export type WorkflowStatus = "running" | WorkflowEnding;

/** Calls of `agent()`, and how many of them the script has had an answer to. */
export interface AgentCallCounts {
  calls: number;
  completed: number;
  failed: number;
  /** Absent while there are none. */
  cancelled?: number;
}

export interface WorkflowPhase extends AgentCallCounts {
  name: string;
  /** The script made the name up after it had heard of a failure. */
  mayQuoteError?: true;
}

export interface WorkflowProgress extends AgentCallCounts {
  phases: WorkflowPhase[];
  /** The newest lines, of `logged` in all. */
  log: string[];
  logged: number;
  /** Only for a run over rows. */
  overBudget?: BudgetForecast;
}

export function emptyWorkflowProgress(): WorkflowProgress {
  return { calls: 0, completed: 0, failed: 0, phases: [], log: [], logged: 0 };
}

export function countUnsuccessfulCalls({ failed, cancelled = 0 }: AgentCallCounts): number {
  return failed + cancelled;
}

export function countOpenCalls(counts: AgentCallCounts): number {
  return counts.calls - counts.completed - countUnsuccessfulCalls(counts);
}

/** A call of `workflow`, or a run over rows. Its children are those whose card has the same `callId`. */
export interface WorkflowCard extends Omit<WorkflowProgress, "overBudget"> {
  callId: string;
  status: WorkflowStatus;
  /** Why it failed, or who stopped it. */
  error: string | null;
  /** Says which of its children could not close what they had open. Its answer still stands. */
  cleanupError?: string;
  /** It has been run again for children that a person retried. */
  isReplayed?: true;
  rows?: RowsCard;
}

export type RowsRunCard = WorkflowCard & { rows: RowsCard };

export function isRowsCard(card: WorkflowCard): card is RowsRunCard {
  return card.rows !== undefined;
}

export interface SavedWorkflow {
  id: string;
  name: string;
  script: string;
  /** What a run gets unless it is given its own. */
  args: Json;
  creatorId: string;
  createdAt: number;
}
