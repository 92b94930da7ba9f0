import type { StepAddress } from "./step-address";

/** How many are listed. The rest are only counted. */
export const MAX_ODD_ONES = 50;

/** Far more than its siblings: US dollars, tokens where no price is known, or milliseconds at work. */
export interface Excess {
  kind: "cost" | "tokens" | "time";
  amount: number;
  /** The median of the siblings that completed. */
  typical: number;
}

export interface EmptyFields {
  kind: "empty";
  fields: string[];
  /** Of its `siblings` that have a result, at least this many filled each of them. */
  filled: number;
  siblings: number;
}

/** @public */
export interface RefusedResults {
  kind: "refused";
  count: number;
}

/** It answered although its last call had failed, or every call of one tool. */
export interface FailedTool {
  kind: "tool";
  tool: string;
  failed: number;
  calls: number;
  /** The last of those that failed. */
  step: StepAddress;
}

export type OddReason = Excess | EmptyFields | RefusedResults | FailedTool;

/** A child that deserves a look. */
export interface OddOne {
  childId: string;
  /** The weightiest first. */
  reasons: OddReason[];
}

export interface OddOnes {
  /** Those that deserve it most come first. */
  oddOnes: OddOne[];
  total: number;
}
