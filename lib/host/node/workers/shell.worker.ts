import { Bash, getCommandNames, InMemoryFs, MountableFs, type CommandName } from "just-bash";
import { absolutePath, WORKSPACE_MOUNT } from "@/lib/domain/files";
import type { FileCalls } from "@/lib/tools/shell/file-calls";
import {
  MAX_COMMAND_OUTPUT_BYTES,
  TOO_MUCH_OUTPUT,
  type CommandResult,
} from "@/lib/tools/shell/shell";
import type { ShellJob } from "../shell/simulated";
import { WorkspaceFs } from "../shell/workspace-fs";
import { serveJobs } from "./serve-jobs";

/** Bytes lie outside the heap, so the worker's cap does not count them. */
const MAX_BUFFER_BYTES = 128_000_000;
const MAX_TMP_BYTES = 64_000_000;

// SQLite would run in a thread of its own, whose memory nothing caps.
const commands = getCommandNames().filter((name) => name !== "sqlite3") as CommandName[];

/** All outside the workspace. just-bash would keep what is written to /dev/null. */
class ScratchFs extends InMemoryFs {
  override async writeFile(...args: Parameters<InMemoryFs["writeFile"]>): Promise<void> {
    if (args[0] !== "/dev/null") await super.writeFile(...args);
  }

  override async appendFile(...args: Parameters<InMemoryFs["appendFile"]>): Promise<void> {
    if (args[0] !== "/dev/null") await super.appendFile(...args);
  }
}

serveJobs(async ({ script, cwd }: ShellJob, files: FileCalls): Promise<CommandResult> => {
  const base = new ScratchFs({}, { maxTotalBytes: MAX_TMP_BYTES });
  await base.mkdir("/tmp");
  const mounts = [{ mountPoint: WORKSPACE_MOUNT, filesystem: new WorkspaceFs(files) }];
  const bash = new Bash({
    fs: new MountableFs({ base, mounts }),
    cwd: absolutePath(cwd),
    env: { HOME: WORKSPACE_MOUNT },
    commands,
    executionLimits: {
      maxLiveBytes: MAX_BUFFER_BYTES,
      maxOutputSize: MAX_BUFFER_BYTES,
      maxArchiveBytes: MAX_BUFFER_BYTES,
    },
  });
  const result = await bash.exec(script, { rawScript: true });
  const output = Buffer.from(result.stdout + result.stderr);
  const isOver = output.length > MAX_COMMAND_OUTPUT_BYTES;
  return {
    output: output.toString("utf8", 0, MAX_COMMAND_OUTPUT_BYTES),
    ending: isOver ? TOO_MUCH_OUTPUT : result.exitCode,
    directory: result.env.PWD,
  };
});
