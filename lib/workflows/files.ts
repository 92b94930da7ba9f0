import type { FileSnapshot, Snapshot } from "@/lib/domain/files";
import type { Agent } from "@/lib/store/tree";
import type { Workbook } from "@/lib/tables/workbook";
import { Problem } from "@/lib/util/problem";

/** What workflows need of an agent's workspace. Paths are from its top. */
export interface WorkflowFiles {
  /** Keeps a file as it is now, so that a replay reads the same. */
  snapshot(agent: Agent, path: string, maxBytes?: number): Promise<FileSnapshot>;
  read(agent: Agent, snapshot: FileSnapshot): Promise<Uint8Array>;
  /** Of a snapshot, or of the file as it is now. */
  workbook(
    agent: Agent,
    file: { path: string; digest?: string },
    signal?: AbortSignal,
  ): Promise<Workbook>;
  /** Null if there is no such file. Refuses a path at which none could be written. */
  inspect(agent: Agent, path: string): Promise<(Snapshot & { modifiedAt: number }) | null>;
  /** False, and nothing is written, if there is a file that has none of the digests in `replaces`. */
  write(agent: Agent, path: string, bytes: Uint8Array, replaces?: string[]): Promise<boolean>;
}

/** Whatever reads or writes files for an agent needs the agent's own right to do so. */
export function checkMayUse(agent: Agent, tool: "read_file" | "write_file", user: string): void {
  if (agent.session.tools?.includes(tool) === false)
    throw new Problem(403, `${user} needs the tool ${tool}, which this agent does not have.`);
}

export function checkIsWritable({ tree }: Agent): void {
  if (tree.root.session.approvals !== "read-only") return;
  throw new Problem(
    403,
    "This chat is read-only, so no file is written. Only its owner can lift that.",
  );
}
