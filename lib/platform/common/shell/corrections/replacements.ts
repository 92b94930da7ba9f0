// Commands that no choice of arguments makes just-bash get right.
import { isUtf8 } from "node:buffer";
import type { ExecResult, ResolvedCommandContext } from "just-bash";
import { errorMessage } from "@/lib/util/problem";
import { runOnTrueBytes } from "../byte-commands";
import { bytesOf, fromByteString, textOf } from "../content";
import { withoutStandIns } from "../stand-ins";
import { hasOption, joinOptions, parseOptions, Unsupported, valuesOf } from "./options";

type Replacement = (args: string[], context: ResolvedCommandContext) => Promise<ExecResult>;

const YES_BYTES = 8_000_000;

export const REPLACEMENTS: Partial<Record<string, Replacement>> = { cut, file, yes };

/** just-bash's own empties a line that has no delimiter, and puts fields in the order asked for. */
async function cut(args: string[], context: ResolvedCommandContext): Promise<ExecResult> {
  const { options, operands } = parseOptions(args, ["-c", "-d", "-f"]);
  const [list = ""] = valuesOf(options, "-c", "-f");
  const isKnown = options.every(([flag]) => /^-([cdfs]|-complement)$/.test(flag));
  if (!isKnown || !/^(([1-9]\d*-?\d*|-\d+)(,|$))+$/.test(list)) {
    throw new Unsupported(
      "this usage",
      "Give -c or -f a list such as 1,3-5, with -d, -s or --complement.",
    );
  }
  const ranges = list.split(",").map((range) => {
    const [from, to = from] = range.split("-");
    return { from: Number(from), to: to ? Number(to) : Infinity };
  });
  const [isInverse, skipsWhole] = [hasOption(options, "--complement"), hasOption(options, "-s")];
  const isKept = (_: string, at: number): boolean =>
    ranges.some(({ from, to }) => from <= at + 1 && at < to) !== isInverse;
  const delimiter = hasOption(options, "-f") ? (valuesOf(options, "-d")[0] ?? "\t") : "";
  function cutLine(line: string): string {
    if (!line.includes(delimiter)) return skipsWhole ? "" : `${line}\n`;
    return `${(delimiter ? line.split(delimiter) : Array.from(line)).filter(isKept).join(delimiter)}\n`;
  }
  const result = { stdout: "", stderr: "", exitCode: 0 };
  for (const path of operands.length > 0 ? operands : ["-"]) {
    try {
      const text = textOf(await readOperand(path, context));
      if (text) result.stdout += text.replace(/\n$/, "").split("\n").map(cutLine).join("");
    } catch (error) {
      return { ...result, stderr: `cut: ${path}: ${errorMessage(error)}\n`, exitCode: 1 };
    }
  }
  return result;
}

/** just-bash's own calls every file UTF-8 whose format it does not know. */
async function file(args: string[], context: ResolvedCommandContext): Promise<ExecResult> {
  const { options, operands } = parseOptions(args, []);
  const result = { stdout: "", stderr: "", exitCode: 0 };
  for (const path of operands) {
    const one = await runOnTrueBytes("file", [...joinOptions(options), path], context);
    let description = textOf(bytesOf(one.stdout, "latin1"));
    const bytes =
      one.exitCode === 0 &&
      /utf-8/i.test(description) &&
      withoutStandIns(await readOperand(path, context));
    if (bytes && !isUtf8(bytes)) {
      description = description
        .replace(/UTF-8 Unicode text(.*)/, bytes.includes(0) ? "data" : "ISO-8859 text$1")
        .replace("charset=utf-8", bytes.includes(0) ? "charset=binary" : "charset=iso-8859-1");
    }
    result.stdout += description;
    result.stderr += one.stderr;
    result.exitCode ||= one.exitCode;
  }
  return result;
}

/** A pipeline's stages run one after another, and just-bash's own would first fill the memory. */
async function yes(args: string[]): Promise<ExecResult> {
  const line = `${args.join(" ") || "y"}\n`;
  return { stdout: line.repeat(Math.ceil(YES_BYTES / line.length)), stderr: "", exitCode: 0 };
}

async function readOperand(
  path: string,
  { fs, cwd, stdin }: ResolvedCommandContext,
): Promise<Uint8Array> {
  return path === "-" ? fromByteString(stdin) : fs.readFileBuffer(fs.resolvePath(cwd, path));
}
