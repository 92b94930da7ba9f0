import { formatBytes } from "@/lib/domain/files";
import type { Workspace } from "../workspace/workspace";

export const MAX_COMMAND_OUTPUT_BYTES = 4_000_000;
export const TOO_MUCH_OUTPUT = `it printed more than ${formatBytes(MAX_COMMAND_OUTPUT_BYTES)}`;

export interface ShellCommand {
  script: string;
  /** A folder of the workspace. */
  cwd: string;
  readOnly: boolean;
  /** Ends it and all that it started. Its reason, if it is text, says why. */
  signal: AbortSignal;
}

export interface ShellResult {
  /** Standard output and standard error. */
  output: string;
  /** The exit code, or why it was ended early. */
  ending: number | string;
  /** Its last working directory, as an absolute path, if that is known. */
  directory?: string;
}

/** Runs bash scripts over a workspace. The host supplies it. */
export interface Shell {
  /** Whether it starts operating-system processes, as opposed to simulating them. */
  isReal: boolean;
  /** What a model should know of it. */
  description: string;
  /** Resolves only when nothing of the command is left running. */
  run(workspace: Workspace, command: ShellCommand): Promise<ShellResult>;
}
