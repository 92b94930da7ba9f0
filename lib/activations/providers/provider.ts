import type { SessionSettings } from "@/lib/db/schema/trees";
import type { Agent } from "@/lib/store/tree";
import type { JsonObject } from "@/lib/util/json";

/** How a local child's conversation begins. */
export interface ChildStart extends Pick<SessionSettings, "persona" | "inheritedSeq" | "setup"> {
  /** Settings in place of those that it would get from its parent and its request. */
  settings?: Partial<SessionSettings>;
  /** The schema of its result, unless it is given its own. */
  schema: JsonObject | null;
  /** What the model reads before the task. */
  preface?: string;
}

/** A local provider only supplies data: the manager creates and drives the child. */
export interface ChildProvider {
  /** `tools` is the child's own list, if it is given one. */
  prepareContinuable(parent: Agent, tools?: string[]): Promise<ChildStart>;
}
