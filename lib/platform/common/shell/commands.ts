import { defineCommand, getCommandNames } from "just-bash";
import type { Command, CommandName, ExecResult } from "just-bash";
import { required } from "@/lib/util/assert";
import { refusalOf, withBytesSpeltOut } from "./arguments";
import { needsTrueBytes, runOnTrueBytes } from "./byte-commands";
import { bytesOf, isBytes, textOf } from "./content";

/** What just-bash exits with at a limit, and bash for a command that it cannot run. */
export const CANNOT_RUN = 126;
const YES_BYTES = 8_000_000;
const LARGE_OUTPUT_CHARS = 100_000;

// SQLite would run in a thread of its own, whose memory nothing caps.
export const commandNames = getCommandNames().filter((name) => name !== "sqlite3") as CommandName[];

/**
 * just-bash's commands, made to keep bytes. One that meets a limit aborts `halt` with the cause,
 * since a pipeline would go on with part of the data and then report success.
 */
export function guardedCommands(halt: AbortController): Command[] {
  const halted: ExecResult = { stdout: "", stderr: "", exitCode: CANNOT_RUN };
  return commandNames.map((name) =>
    defineCommand(name, async (args, context) => {
      const refusal = refusalOf(name, args);
      if (refusal) halt.abort(refusal);
      if (halt.signal.aborted) return halted;
      if (name === "yes") return withFlatOutput(yes(args));
      const original = required(context.origCommand, "the command is one of just-bash's own");
      const running = needsTrueBytes(name)
        ? runOnTrueBytes(name, args, context, (cause) => halt.abort(cause))
        : original(withBytesSpeltOut(name, args));
      const result = await running.catch((error: unknown) => {
        if (error instanceof RangeError) halt.abort(`${name}: too much data (${error.message})`);
        throw error;
      });
      if (hasMetLimit(result)) halt.abort(result.stderr.trim());
      return halt.signal.aborted ? halted : withFlatOutput(result);
    }),
  );
}

/** A command reports a limit only through its exit code and its words. */
function hasMetLimit({ exitCode, stderr }: ExecResult): boolean {
  if (exitCode === CANNOT_RUN) return /limit|exceed|too many/i.test(stderr);
  return exitCode !== 0 && /limit exceeded|Maximum call stack/.test(stderr);
}

/** just-bash encodes text for a pipe a character at a time, which takes 30 times its size in memory. */
function withFlatOutput(result: ExecResult): ExecResult {
  if (isBytes(result) || result.stdout.length < LARGE_OUTPUT_CHARS) return result;
  return { ...result, stdout: textOf(bytesOf(result.stdout), "latin1"), stdoutKind: "bytes" };
}

/** A pipeline's stages run one after another, and just-bash's own would first fill the memory. */
function yes(args: string[]): ExecResult {
  const line = `${args.join(" ") || "y"}\n`;
  return { stdout: line.repeat(Math.ceil(YES_BYTES / line.length)), stderr: "", exitCode: 0 };
}
