import { Bash, InMemoryFs, MountableFs, type IFileSystem } from "just-bash";
import { absolutePath, WORKSPACE_MOUNT } from "@/lib/domain/files";
import {
  MAX_COMMAND_OUTPUT_BYTES,
  TOO_MUCH_OUTPUT,
  type ShellCommand,
  type ShellResult,
} from "@/lib/tools/shell/shell";
import type { ShellFiles } from "@/lib/tools/shell/shell-files";
import { CANNOT_RUN, commandNames, guardedCommands } from "./commands";
import { bytesOf, decodeIfBytes, textOf } from "./content";
import { ConvertingFs } from "./converting-fs";
import { correctSyntax, withQuotedBytes } from "./corrections/syntax";
import { asReadableText, withoutStandIns, withStandIns } from "./stand-ins";
import { WorkspaceFs } from "./workspace-fs";

export type ShellJob = Pick<ShellCommand, "script" | "cwd">;

export interface ShellLimits {
  /** What one command may hold in its pipes and variables. */
  bufferBytes: number;
  tmpBytes: number;
  /** The commands that a script may run, counting each turn of a loop. */
  commands: number;
  /** The lines, fields or turns of a loop that one program may work through. */
  steps: number;
}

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
  limits: ShellLimits,
  signal?: AbortSignal,
): Promise<ShellResult> {
  const base = new ScratchFs({}, { maxTotalBytes: limits.tmpBytes });
  await base.mkdir("/tmp");
  const mounts = [{ mountPoint: WORKSPACE_MOUNT, filesystem: new WorkspaceFs(files) }];
  const halt = new AbortController();
  const { bufferBytes, commands, steps } = limits;
  const bash = new Bash({
    fs: guardedFs(new MountableFs({ base, mounts }), halt),
    cwd: absolutePath(cwd),
    env: { HOME: WORKSPACE_MOUNT },
    commands: commandNames,
    customCommands: guardedCommands(halt),
    executionLimits: {
      maxLiveBytes: bufferBytes,
      maxOutputSize: bufferBytes,
      maxStringLength: bufferBytes,
      maxArchiveBytes: bufferBytes,
      maxCommandCount: commands,
      maxLoopIterations: steps,
      maxAwkIterations: steps,
      maxJqIterations: steps,
      maxArrayElements: steps,
      maxQueryElements: steps,
      maxCsvRows: steps,
      maxCsvCells: steps,
      maxWorkUnits: 10 * steps,
    },
  });
  const source = withQuotedBytes(textOf(withStandIns(bytesOf(script))), bash);
  correctSyntax(bash, halt);
  const ended = AbortSignal.any([halt.signal, signal ?? []].flat());
  const result = await bash
    .exec(source, { rawScript: true, signal: ended })
    .catch((error: unknown) => {
      if (!halt.signal.aborted) throw error;
    });
  if (!result || halt.signal.aborted) {
    const output = `${String(halt.signal.reason)}\n[The rest of the script was not run.]`;
    return { output, ending: CANNOT_RUN };
  }
  const output = Buffer.from(asReadableText(result.stdout + result.stderr));
  const isOver = output.length > MAX_COMMAND_OUTPUT_BYTES;
  return {
    output: output.toString("utf8", 0, MAX_COMMAND_OUTPUT_BYTES),
    ending: isOver ? TOO_MUCH_OUTPUT : result.exitCode,
    directory: result.env.PWD,
  };
}

/** Files as the script sees them: with stand-ins, and closed to writes once it has been halted. */
function guardedFs(files: IFileSystem, halt: AbortController): IFileSystem {
  return new ConvertingFs(files, {
    read: withStandIns,
    write(content, encoding) {
      if (halt.signal.aborted) throw new Error(String(halt.signal.reason));
      // What `exec 3<file` has read comes back as text, though it is labelled as bytes.
      const isLabelledBytes = typeof content === "string" && encoding === "binary";
      return withoutStandIns(
        isLabelledBytes ? bytesOf(decodeIfBytes(content)) : bytesOf(content, encoding),
      );
    },
    onWriteError({ message }) {
      if (/^(EFBIG|ENOSPC)/.test(message)) halt.abort(message);
    },
  });
}
