import { defineCommand, getCommandNames } from "just-bash";
import type { Command, CommandName, ExecResult, ResolvedCommandContext } from "just-bash";
import { required } from "@/lib/util/assert";
import { needsTrueBytes, runOnTrueBytes } from "./byte-commands";
import { bytesOf, isBytes, textOf } from "./content";
import { correctArguments } from "./corrections/arguments";
import { Unsupported } from "./corrections/options";
import { REPLACEMENTS } from "./corrections/replacements";

/** What just-bash exits with at a limit, and bash for a command that it cannot run. */
export const CANNOT_RUN = 126;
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
      if (halt.signal.aborted) return halted;
      const result = await runCorrected(name, args, context).catch((error: unknown) => {
        if (error instanceof Unsupported) halt.abort(`${name}: ${error.message}`);
        if (error instanceof RangeError) halt.abort(`${name}: too much data (${error.message})`);
        throw error;
      });
      if (hasMetLimit(result)) halt.abort(result.stderr.trim());
      return halt.signal.aborted ? halted : withFlatOutput(result);
    }),
  );
}

async function runCorrected(
  name: CommandName,
  given: string[],
  context: ResolvedCommandContext,
): Promise<ExecResult> {
  const replacement = REPLACEMENTS[name];
  if (replacement) return replacement(given, context);
  const args = await correctArguments(name, given, context);
  if (needsTrueBytes(name, args)) return runOnTrueBytes(name, args, context);
  return required(context.origCommand, "the command is one of just-bash's own")(args);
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
