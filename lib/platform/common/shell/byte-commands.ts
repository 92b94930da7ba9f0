import { isUtf8 } from "node:buffer";
import { Bash, defineCommand } from "just-bash";
import type { CommandName, ExecResult, ResolvedCommandContext } from "just-bash";
import { required } from "@/lib/util/assert";
import { bytesOf, fromByteString, isBytes, textOf } from "./content";
import { ConvertingFs } from "./converting-fs";
import { Unsupported } from "./corrections/options";
import { withoutStandIns, withStandIns } from "./stand-ins";

/** These would change what is not UTF-8, and skip a byte-order mark only if they see it. */
const PARSERS = ["jq", "yq", "xan", "html-to-markdown"];
/** These count, cut or encode bytes. */
const BYTE_READERS = [
  "wc",
  "head",
  "tail",
  "split",
  "od",
  "strings",
  "base64",
  "md5sum",
  "sha1sum",
  "sha256sum",
  "gzip",
  "gunzip",
  "zcat",
  "tar",
];

export function needsTrueBytes(name: string, args: string[]): boolean {
  if (name === "cat") return args.some((arg) => /^-[a-z]*[vAet]|^--show-(all|non)/.test(arg));
  return PARSERS.includes(name) || BYTE_READERS.includes(name);
}

/** Runs one command in a shell of its own, where files and input have no stand-ins. */
export async function runOnTrueBytes(
  name: CommandName,
  args: string[],
  context: ResolvedCommandContext,
): Promise<ExecResult> {
  let isUnreadable = false;
  function read(given: Uint8Array): Uint8Array {
    const bytes = withoutStandIns(given);
    isUnreadable ||= PARSERS.includes(name) && !isUtf8(bytes);
    return bytes;
  }
  function checkInput(): void {
    if (isUnreadable)
      throw new Unsupported("input that is not UTF-8", "Convert it with sed first.");
  }
  // The result of `exec` has been decoded as text, so the command's own is taken.
  let own: ExecResult | undefined;
  const command = defineCommand(name, async (_, { origCommand }) => {
    own = await required(origCommand, "the command is one of just-bash's own")(args);
    return { stdout: "", stderr: "", exitCode: 0 };
  });
  const shell = new Bash({
    fs: new ConvertingFs(context.fs, {
      read,
      write(...given) {
        checkInput();
        return withStandIns(bytesOf(...given));
      },
    }),
    cwd: context.cwd,
    env: context.exportedEnv,
    commands: [name],
    customCommands: [command],
    executionLimits: context.limits,
  });
  const stdin = textOf(read(fromByteString(context.stdin)), "latin1");
  const outer = await shell.exec(name, { stdin, stdinKind: "bytes", env: { PATH: "/usr/bin" } });
  checkInput();
  const result = own ?? outer;
  const { stdout, stderr, exitCode } = result;
  const output = withStandIns(bytesOf(stdout, isBytes(result) ? "latin1" : "utf8"));
  return { stdout: textOf(output, "latin1"), stdoutKind: "bytes", stderr, exitCode };
}
