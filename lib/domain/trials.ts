import type { JsonObject } from "@/lib/util/json";
import type { FileChange } from "./files";
import type { Status, TrialState } from "./session";
import type { Usage } from "./usage";

export const MAX_TRIED_AT_ONCE = 20;
/** Those that are neither adopted nor discarded. Each may hold a copy of the workspace. */
export const MAX_OPEN_TRIALS_PER_CHILD = 5;
export const MAX_OPEN_TRIALS_PER_CHAT = 100;
export const MAX_LISTED_TOOL_CALLS = 30;
export const MAX_LISTED_CHANGES = 100;

/** One side of a comparison: a child's own work, or a trial of it. */
export interface ComparedRun {
  id: string;
  task: string;
  model: string | null;
  status: Status;
  error: string | null;
  result: JsonObject | null;
  /** Its own first calls of tools, in order, without `final_output`. */
  toolCalls: { name: string; isError: boolean }[];
  /** How many there are, which can be more than were listed. */
  totalToolCalls: number;
  /** As on a card. */
  workedMs: number;
  workingSince: number | null;
  /** With that of its descendants. */
  usage: Usage;
}

export interface Trial extends ComparedRun {
  /** From 1, among the trials of one child. */
  number: number;
  state: TrialState;
  /** It was adopted, but not all of its file changes could be made. */
  filesError: string | null;
}

/** A child beside its trials, oldest first. Discarded ones are left out. */
export interface Comparison {
  label: string;
  /** The fields that its schema names, in order. */
  fields: string[];
  /** For the child of a row, the template that was tried last, or else its run's. */
  template: string | null;
  /** What it did itself, even once a trial has been adopted. */
  original: ComparedRun;
  trials: Trial[];
}

/** A file that differs in a copy of the workspace. */
export interface ChangedFile {
  path: string;
  kind: "added" | "changed" | "removed";
  /** The chat's file has changed too, since the copy began. */
  isConflict: boolean;
  /** Against the chat's file. Null unless both are text of a moderate size. */
  diff: FileChange | null;
}

export interface ChangedFiles {
  files: ChangedFile[];
  /** How many there are, which can be more than were listed. */
  total: number;
}
