import type { TrialState } from "@/lib/domain/session";

/** What makes a child a trial of its sibling. */
export interface TrialRecord {
  /** The child that is tried again. */
  of: string;
  number: number;
  /** The snapshot that lists the chat's files as they were at its start. Null if there were none. */
  baseline: string | null;
  /** For the child of a row, what its task was made from. */
  template?: string;
  state: TrialState;
  /** The original's activation that holds its result. */
  adoptedAs?: string;
}
