import type { AgentCallOutcome } from "@/lib/db/schema/workflows";
import type { WorkflowProgress } from "@/lib/domain/workflows";
import type { Json } from "@/lib/util/json";

export interface WorkflowProgram {
  script: string;
  args: Json;
  seed: string;
  /** What the script's clock shows until its first call ends. */
  startedAt: number;
  /** Some endings have changed since they were journalled, so others may answer no call. */
  isRevised: boolean;
}

export interface AgentCall {
  /** A hash of its arguments and their occurrence, so a replay makes the same one. */
  key: string;
  /** The task and the options, as JSON that nothing has checked. */
  request: string;
  /** It is a call of `readFile()` or `writeFile()`, and its request has a path and any text. */
  isForFile?: true;
}

export interface ScriptEnd {
  status: "completed" | "failed";
  /** What it returned, or what went wrong. */
  text: string;
}

/** A script's state once it has ended or must wait for children. */
export interface ScriptState {
  /** The calls made since the previous `advance` that are still open. */
  calls: AgentCall[];
  progress: WorkflowProgress;
  end?: ScriptEnd;
}

/** What a script does is a function of its program and of the endings that it is given, in order. */
export interface RunningScript {
  /** The first call also starts it. Rejects if the sandbox itself had to be ended. */
  advance(endings: AgentCallOutcome[]): Promise<ScriptState>;
  close(): Promise<void>;
}

/** The host's part: somewhere to run an `Interpreter`. An abort cuts `advance` short. */
export type WorkflowSandbox = (program: WorkflowProgram, signal: AbortSignal) => RunningScript;
