import type { Agent } from "@/lib/store/tree";
import type { Decision } from "@/lib/store/writer";

/** The `reason` of a step's signal. After `stopped` the work is over; after `paused` it resumes. */
export type Interruption = "stopped" | "paused";

export interface Step {
  /** Its conversation is loaded. */
  agent: Agent;
  signal: AbortSignal;
  /** Retries while the database fails, so that a finished model call or tool is not thrown away. */
  commit<Result>(this: void, decide: Decision<Result>): Promise<Result>;
}

export type StepWork = (step: Step) => Promise<void>;

/** One thing that an agent can do next. An operation knows no other operation. */
export interface Operation {
  /**
   * A function of stored rows: the work to do, `park` to wait until those rows change, or nothing
   * if it does not apply. Rows can change before the work commits, so its decision checks again.
   */
  plan(agent: Agent): StepWork | "park" | undefined;
  /** It also runs once after a stop, to leave the conversation in order. */
  runsAfterStop?: true;
}
