import { FileProblem } from "@/lib/domain/files";
import { retriedWorkflowEndedAt } from "@/lib/store/climbs";
import type { Agent } from "@/lib/store/tree";
import type { Clock } from "@/lib/util/clock";
import { getOrCreate } from "@/lib/util/maps";
import type { Workspace } from "./workspace";

const CHANGED =
  "has changed since this workflow first ran, so it was not overwritten. Read it, and keep those changes";

/** Keeps the children of a retried workflow from replacing changes that they have not seen. */
export class ReplayGuard {
  /** A restart forgets these times, which only costs a child another read. */
  private readonly seenAt = new WeakMap<Agent, Map<string, number>>();

  constructor(private readonly clock: Clock) {}

  noteSeen(agent: Agent, path: string): void {
    getOrCreate(this.seenAt, agent, () => new Map<string, number>()).set(path, this.clock.now());
  }

  async checkMayReplace(agent: Agent, workspace: Workspace, path: string): Promise<void> {
    const endedAt = retriedWorkflowEndedAt(agent);
    if (endedAt === undefined) return;
    const knownAt = Math.max(endedAt, this.seenAt.get(agent)?.get(path) ?? 0);
    const file = await workspace.stat(path);
    if (file?.kind === "file" && Math.floor(file.modifiedAt) > knownAt)
      throw new FileProblem("ESTALE", path, CHANGED);
  }
}
