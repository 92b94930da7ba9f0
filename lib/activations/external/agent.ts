import type { Activity, StopReason } from "@/lib/domain/session";
import type { TokenCounts } from "@/lib/domain/usage";
import type { Agent } from "@/lib/store/tree";

export interface ExternalUsage extends TokenCounts {
  model?: string;
  /** In US dollars, by its own reckoning. */
  cost?: number;
}

export interface ExternalEnding {
  stopReason: Exclude<StopReason, "cancelled" | "interrupted">;
  /** Its last message. */
  text: string;
  error?: string;
  usage?: ExternalUsage;
}

export interface ExternalProgress {
  activity: Activity;
  /** The end of its latest message. */
  text: string;
}

export interface PermissionRequest {
  /** The kind of action, which one answer can allow for the rest of the chat. */
  tool: string;
  title: string;
  detail?: string;
}

export interface ExternalJob {
  prompt: string;
  /** It works in this child's workspace, in the folder `cwd`. */
  child: Agent;
  cwd: string;
  signal: AbortSignal;
  onProgress(this: void, progress: ExternalProgress): void;
  /** The program waits for the answer. */
  requestPermission(this: void, request: PermissionRequest): Promise<boolean>;
}

/** A program that the operator has named, which carries out one task and ends. */
export interface ExternalAgent {
  name: string;
  /** Changes with the program behind the name, so that no approval passes on to another. */
  identity: string;
  /** What the model is told that it is for. */
  description: string;
  /** It starts without approval. */
  trusted: boolean;
  /** Settles only when its processes have ended, and promptly once the signal aborts. */
  run(job: ExternalJob): Promise<ExternalEnding>;
}
