import type { JsonObject } from "@/lib/domain/json";
import type { SessionSettings } from "@/lib/store/schema/trees";
import type { Agent } from "@/lib/store/tree";

/** How a local child's conversation begins. */
export interface Continuable extends Pick<SessionSettings, "persona" | "inheritedSeq" | "setup"> {
  /** The schema of its result, unless it is given its own. */
  schema: JsonObject | null;
  /** What the model reads before the task. */
  preface?: string;
}

/** A local provider only supplies data: the manager creates and drives the child. */
export interface Provider {
  prepareContinuable(parent: Agent): Promise<Continuable>;
}
