import type { ResolvedCommandContext } from "just-bash";
import { required } from "@/lib/util/assert";
import { withWordEdges } from "./escapes";
import { hasOption, joinOptions, parseOptions, valuesOf, type Option } from "./options";

const PATTERN = ["-e", "--regexp"];
const PATTERN_FILE = ["-f", "--file"];
const FILTERS = ["--include", "--exclude", "--exclude-dir"];
const TAKE_VALUE = [...PATTERN, ...PATTERN_FILE, ...FILTERS, "-m", "-A", "-B", "-C"];

export async function grepArguments(
  args: string[],
  context: ResolvedCommandContext,
): Promise<string[]> {
  const { options, operands } = parseOptions(args, TAKE_VALUE);
  if (!hasOption(options, ...PATTERN, ...PATTERN_FILE)) {
    if (operands.length === 0) return args;
    options.push(["-e", operands.shift()]);
  }
  const hasWordEdges = !hasOption(options, "-F", "--fixed-strings", "-P", "--perl-regexp");
  const corrected = options.map(([flag, value]): Option => {
    return [flag, value && hasWordEdges && PATTERN.includes(flag) ? withWordEdges(value) : value];
  });
  if (hasOption(options, "-r", "-R", "--recursive")) {
    if (operands.length === 0) operands.push(".");
    operands.push(...(await hiddenPaths(operands, valuesOf(options, "--exclude-dir"), context)));
  }
  return [...joinOptions(corrected), "--", ...operands];
}

/** just-bash searches a file or folder whose name begins with a dot only if it is named. */
async function hiddenPaths(
  roots: string[],
  excluded: string[],
  { exec, cwd }: ResolvedCommandContext,
): Promise<string[]> {
  const skipped = excluded.flatMap((name) => ["-type", "d", "-name", name, "-prune", "-o"]);
  const args = [...roots, "-mindepth", "1", ...skipped, "-name", ".*", "-print0"];
  const { stdout } = await required(exec, "a command can run others")("find", { cwd, args });
  return stdout.split("\0").flatMap((path) => path.replace(/^\.\//, "") || []);
}
