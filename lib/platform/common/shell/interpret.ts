import { Bash, getCommandNames, InMemoryFs, MountableFs, type CommandName } from "just-bash";
import { absolutePath, WORKSPACE_MOUNT } from "@/lib/domain/files";
import {
  MAX_COMMAND_OUTPUT_BYTES,
  TOO_MUCH_OUTPUT,
  type ShellCommand,
  type ShellResult,
} from "@/lib/tools/shell/shell";
import type { ShellFiles } from "@/lib/tools/shell/shell-files";
import { WorkspaceFs } from "./workspace-fs";

export type ShellJob = Pick<ShellCommand, "script" | "cwd">;

/** What one command may hold in its pipes and variables, and in /tmp. */
interface ShellMemoryLimits {
  bufferBytes: number;
  tmpBytes: number;
}

// SQLite would run in a thread of its own, whose memory nothing caps.
const commands = getCommandNames().filter((name) => name !== "sqlite3") as CommandName[];

/** Holds every path outside the workspace. just-bash would keep what is written to /dev/null. */
class ScratchFs extends InMemoryFs {
  override async writeFile(...args: Parameters<InMemoryFs["writeFile"]>): Promise<void> {
    if (args[0] !== "/dev/null") await super.writeFile(...args);
  }

  override async appendFile(...args: Parameters<InMemoryFs["appendFile"]>): Promise<void> {
    if (args[0] !== "/dev/null") await super.appendFile(...args);
  }
}

/** The signal is checked only between statements. */
export async function interpretShell(
  { script, cwd }: ShellJob,
  files: ShellFiles,
  limits: ShellMemoryLimits,
  signal?: AbortSignal,
): Promise<ShellResult> {
  const base = new ScratchFs({}, { maxTotalBytes: limits.tmpBytes });
  await base.mkdir("/tmp");
  const mounts = [{ mountPoint: WORKSPACE_MOUNT, filesystem: new WorkspaceFs(files) }];
  const bash = new Bash({
    fs: new MountableFs({ base, mounts }),
    cwd: absolutePath(cwd),
    env: { HOME: WORKSPACE_MOUNT },
    commands,
    executionLimits: {
      maxLiveBytes: limits.bufferBytes,
      maxOutputSize: limits.bufferBytes,
      maxArchiveBytes: limits.bufferBytes,
    },
  });
  const result = await bash.exec(script, { rawScript: true, signal });
  const output = Buffer.from(result.stdout + result.stderr);
  const isOver = output.length > MAX_COMMAND_OUTPUT_BYTES;
  return {
    output: output.toString("utf8", 0, MAX_COMMAND_OUTPUT_BYTES),
    ending: isOver ? TOO_MUCH_OUTPUT : result.exitCode,
    directory: result.env.PWD,
  };
}
